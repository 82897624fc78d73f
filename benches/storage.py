"""Shows what a million finished games do to start-up, to loading a room and to the cost of a move.

    cargo build --release && python3 benches/storage.py target/release/ladders

It has the server play real games, then copies their records until there are enough. Linux only.
The database is made under target/, takes a few gigabytes, and is deleted at the end.
"""

import argparse
import http.client
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

ROOMS = 200
STARTS = 5
# The server folds its journal after five quiet seconds.
QUIET_SECONDS = 6


@dataclass
class Server:
    binary: Path
    pid: int
    address: str
    start_up_ms: float

    def get_ms(self, paths: list[str]) -> float:
        """The median time of these requests, on one connection."""
        times = []
        with closing(http.client.HTTPConnection(self.address)) as connection:
            connection.connect()
            for path in paths:
                began = time.perf_counter()
                connection.request("GET", path)
                answer = connection.getresponse()
                body = answer.read()
                times.append((time.perf_counter() - began) * 1000)
                if answer.status != 200:
                    raise SystemExit(f"{path}: {answer.status} {body!r}")
        return median(times)

    def bench(self, *flags: str) -> list[str]:
        return [str(self.binary), "bench", f"http://{self.address}", *flags]


@contextmanager
def serving(binary: Path, database: Path) -> Iterator[Server]:
    command = [
        str(binary),
        "serve",
        "--listen",
        "127.0.0.1:0",
        "--no-rate-limits",
        "--database",
        str(database),
    ]
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={"LADDERS_LOG": "warn"}) as process:
        try:
            first_line = process.stdout.readline() if process.stdout else ""
            if not first_line:
                raise SystemExit("the server did not start")
            address = first_line.strip().rpartition("//")[2]
            yield Server(binary, process.pid, address, (time.perf_counter() - began) * 1000)
        finally:
            process.terminate()


def sql(database: Path, statement: str, *values: int) -> list[Any]:
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("PRAGMA cache_size = -500000")
        return [row[0] for row in connection.execute(statement, values)]


def seed(binary: Path, database: Path) -> None:
    """Plays about two games in each room. The players are cut off, or they would delete their records."""
    with serving(binary, database) as server:
        with subprocess.Popen(server.bench("--rooms", str(ROOMS), "--seconds", "60")) as players:
            while sql(database, "SELECT count(*) FROM records")[0] < 2 * ROOMS:
                if players.poll() is not None:
                    raise SystemExit("too few games were finished")
                time.sleep(0.1)
            players.kill()
        time.sleep(QUIET_SECONDS)


def grow(database: Path, games: int) -> None:
    print(f"{games:,} games", file=sys.stderr)
    copy = """
        INSERT INTO records (game, room, stored_at, summary, record)
        SELECT lower(hex(randomblob(16))), -id, stored_at, summary, record FROM records LIMIT ?"""
    while (missing := games - sql(database, "SELECT count(*) FROM records")[0]) > 0:
        sql(database, copy, min(missing, 100_000))


def prepare(database: Path, cold: bool) -> None:
    """Puts every room to sleep, so that only a request loads it."""
    sql(database, "UPDATE rooms SET wake_at = ?", int(time.time() + 86_400) * 1000)
    with database.open("rb") as file:
        if cold:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        else:
            while file.read(1 << 24):
                pass


def measure(binary: Path, database: Path, codes: list[str]) -> dict[str, float]:
    games = sql(database, "SELECT game FROM records ORDER BY game LIMIT ?", ROOMS)
    figures = {"file, MB": database.stat().st_size / 1e6}
    for cache in ("cold", "warm"):
        runs = []
        for _ in range(STARTS):
            prepare(database, cold=cache == "cold")
            with serving(binary, database) as server:
                rooms = server.get_ms([f"/api/rooms/{code}" for code in codes])
                runs.append(
                    (server.start_up_ms, rooms, server.get_ms([f"/api/games/{game}" for game in games]))
                )
        for column, name in enumerate(("start-up", "load a room", "read a record")):
            figures[f"{name}, {cache}, ms"] = median(run[column] for run in runs)
    prepare(database, cold=False)
    with serving(binary, database) as server:
        load = server.bench("--rooms", "500", "--seconds", "5", "--json", "--server-pid", str(server.pid))
        report = json.loads(subprocess.run(load, check=True, stdout=subprocess.PIPE).stdout)
        figures["server CPU a move, µs"] = report["server"]["cpu_us_per_move"]
        time.sleep(QUIET_SECONDS)
    # Finished rooms expire, so they do not pile up as records do.
    for table, room in (("chunks", "room"), ("aliases", "room"), ("rooms", "id")):
        sql(database, f"DELETE FROM {table} WHERE {room} > ?", ROOMS)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=Path, help="a release build of ladders")
    parser.add_argument("--games", type=int, default=1_000_000)
    arguments = parser.parse_args()
    binary, sizes = arguments.binary.resolve(), (1000, arguments.games)
    with tempfile.TemporaryDirectory(dir=Path(__file__).parent.parent / "target") as folder:
        database = Path(folder, "ladders.db")
        seed(binary, database)
        codes = sql(database, "SELECT alias FROM aliases WHERE length(alias) = 6")
        columns = []
        for games in sizes:
            grow(database, games)
            columns.append(measure(binary, database, codes))
    print(f"| Finished games | {sizes[0]:,} | {sizes[1]:,} |\n| --- | --- | --- |")
    for name in columns[0]:
        print(f"| {name} | {columns[0][name]:.2f} | {columns[1][name]:.2f} |")


if __name__ == "__main__":
    main()
