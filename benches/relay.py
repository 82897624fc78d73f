#!/usr/bin/env python3
"""Compares a move on its room's own node with one through a relay. See docs/cluster.md.

Needs Linux, the `websockets` package, and a PostgreSQL and a NATS on this machine that nothing else uses.
"""

import argparse
import asyncio
import json
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

PLAYERS = 4
ROOMS = 500
SECONDS = 5
QUIET_SECONDS = 9

Table = list[ClientConnection]


@contextmanager
def node(arguments: argparse.Namespace) -> Iterator[tuple[str, int]]:
    flags = ["--listen=127.0.0.1:0", "--no-rate-limits", "--database", arguments.database]
    command = [arguments.binary, "serve", *flags, "--nats", arguments.nats]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield process.stdout.readline().split()[-1].replace("http", "ws") + "/ws", process.pid
        finally:
            process.terminate()


def cpu_seconds(pids: list[int]) -> float:
    threads = (path for pid in pids for path in Path(f"/proc/{pid}/task").glob("*/schedstat"))
    return sum(int(path.read_text().split()[0]) for path in threads) / 1e9


def rss_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4096


def named(program: str) -> list[int]:
    pids = []
    for path in Path("/proc").glob("[0-9]*/comm"):
        with suppress(OSError):
            pids += [int(path.parent.name)] * (path.read_text().strip() == program)
    return pids


async def until(socket: ClientConnection, kind: str) -> dict[str, Any]:
    while (message := json.loads(await socket.recv()))["type"] != kind:
        if message["type"] == "error":
            raise RuntimeError(message["message"])
    return dict(message)


async def seat(owner: str, players_on: str) -> Table:
    """A game that is too long to end, whose host makes it on `owner` and then leaves the players to it."""
    async with connect(owner) as host:
        create = {"type": "create", "seat": False, "turn_seconds": 0, "board": {"cells": 10_000}}
        await host.send(json.dumps(create))
        room = (await until(host, "welcome"))["room"]
        table = [await connect(players_on, ping_interval=None) for _ in range(PLAYERS)]
        for player in table:
            await player.send(json.dumps({"type": "join", "room": room, "name": "Player"}))
            await until(player, "welcome")
        await host.send('{"type":"start"}')
        for player in table:
            await until(player, "started")
    return table


async def play(table: Table, pause: float, delay: float = 0) -> list[float]:
    """Gives the time from each roll to its arrival at the last player."""
    await asyncio.sleep(delay)
    latencies: list[float] = []
    end = time.monotonic() + SECONDS
    while (sent := time.monotonic()) < end:
        await table[len(latencies) % PLAYERS].send(json.dumps({"type": "roll", "turn": len(latencies) + 1}))
        for player in table:
            await until(player, "moved")
        latencies.append(time.monotonic() - sent)
        await asyncio.sleep(pause)
    return latencies


async def measure(arguments: argparse.Namespace, relayed: bool) -> None:
    with node(arguments) as (owner, owner_pid), node(arguments) as (other, other_pid):
        url, pid = (other, other_pid) if relayed else (owner, owner_pid)
        alone = await play(await seat(owner, url), 0.002)
        before = rss_bytes(pid)
        tables = [await seat(owner, url) for _ in range(ROOMS)]
        memory = (rss_bytes(pid) - before) / (ROOMS * PLAYERS)
        parts = {"owner": [owner_pid], "other node": [other_pid]}
        parts |= {"PostgreSQL": named("postgres"), "NATS": named("nats-server")}
        began = {name: cpu_seconds(pids) for name, pids in parts.items()}
        games = (play(table, 0.25, index / ROOMS / 4) for index, table in enumerate(tables))
        moves = sum(map(len, await asyncio.gather(*games)))
        print("relayed" if relayed else "local")
        print(f"  one room alone: median {statistics.median(alone) * 1e3:.2f} ms from roll to last player")
        print(f"  RSS on the players' node: {memory:.0f} bytes a socket")
        for name, pids in parts.items():
            cost = (cpu_seconds(pids) - began[name]) * 1e6 / moves
            print(f"  {name}: {cost:.0f} µs of CPU a move, at {moves / SECONDS:.0f} moves a second")
        began = {name: cpu_seconds(pids) for name, pids in parts.items()}
        await asyncio.sleep(QUIET_SECONDS)
        for name, pids in parts.items():
            cost = (cpu_seconds(pids) - began[name]) * 1e6 / ROOMS / QUIET_SECONDS
            print(f"  {name}: {cost:.0f} µs of CPU a second for each quiet room")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", choices=["local", "relayed"])
    parser.add_argument("binary")
    parser.add_argument("database", help="an empty one: the rooms of an earlier run would be adopted")
    parser.add_argument("nats")
    arguments = parser.parse_args()
    asyncio.run(measure(arguments, arguments.players == "relayed"))


if __name__ == "__main__":
    main()
