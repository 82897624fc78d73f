"""What one address can do to a server within its default limits."""

import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

from websockets.frames import Frame, Opcode

from .client import Json, Player, RefusedError, Server

THROWS = 1_000_000
SECONDS = 10
# The die all but always shows a 1, so the snake is never passed.
ENDLESS: Json = {
    "board": {"cells": 10_000, "snakes": [[9000, 1]]},
    "rules": {"dice": {"faces": [1, 2], "weights": [4_000_000_000, 1]}},
}


@dataclass
class LongGame:
    """A game that has one throw to go."""

    way_back: Json
    game: str

    @classmethod
    def play(cls, server: Server) -> "LongGame":
        player = Player.playing(server, ENDLESS)
        for first in range(1, THROWS, 999):
            turns = range(first, min(first + 999, THROWS))
            for turn in turns:
                player.send({"type": "roll", "turn": turn})
            for _ in turns:
                player.until("moved")
        player.socket.close()
        return cls(player.way_back, Player(server, player.way_back).welcome["state"]["game"])

    def finish(self, server: Server) -> str:
        """Gives the path of its record."""
        Player(server, self.way_back).ask({"type": "roll", "turn": THROWS}, "finished")
        return f"/api/games/{self.game}"


def chained(cells: int) -> Json:
    snakes = [[cell, cell - 1] for cell in range(5, cells)] + [[4, 1]]
    return {
        "board": {"cells": cells, "snakes": snakes, "ladders": [[2, cells - 1], [3, cells]]},
        "rules": {"chain": True, "dice": {"faces": [1, 2], "weights": [4_000_000_000, 1]}},
    }


def together(count: int, work: Callable[[int], object]) -> None:
    with ThreadPoolExecutor(count) as threads:
        list(threads.map(work, range(count)))


def nothing(_server: Server, _long: LongGame) -> None:
    """Nothing"""
    time.sleep(SECONDS)


def long_chains(server: Server, _long: LongGame) -> None:
    """Four rooms throw 500 times down 9,996 chained snakes, leave memory, and are loaded"""
    players = [Player.playing(server, chained(10_000)) for _ in range(4)]
    together(4, lambda room: [players[room].throw(turn) for turn in range(1, 501)])
    for player in players:
        player.socket.close()
    time.sleep(3)
    together(4, lambda room: Player(server, players[room].way_back))


def last_throw(server: Server, long: LongGame) -> None:
    """A game of 1,000,000 throws is loaded, and its last throw made"""
    long.finish(server)


def abandoned_downloads(server: Server, long: LongGame) -> None:
    """Then its record is asked for 100 times, and each request closed after 10 ms"""
    path = long.finish(server)
    for _ in range(100):
        with server.request(path):
            time.sleep(0.01)


def odds(server: Server, long: LongGame) -> None:
    """Or 8 loops ask for its odds, which are refused"""
    path, end = long.finish(server) + "/odds", time.monotonic() + SECONDS

    def loop(_: int) -> None:
        while time.monotonic() < end:
            assert server.fetch(path)[0] in {413, 429}

    together(8, loop)


def unread_downloads(server: Server, long: LongGame) -> None:
    """Or it is asked for 24 times, and not read"""
    path = long.finish(server)
    connections = [server.request(path) for _ in range(24)]
    time.sleep(SECONDS)
    for connection in connections:
        connection.close()


def downloads(server: Server, long: LongGame) -> None:
    """Or it is read 6 times at once"""
    path = long.finish(server)

    def read(_: int) -> None:
        status, length = server.fetch(path)
        assert status == 200 and length > 50 * THROWS

    together(6, read)


def deletion(server: Server, long: LongGame) -> None:
    """Or its room is deleted"""
    long.finish(server)
    assert server.fetch(f"/api/admin/rooms/{long.way_back['room']}", "DELETE")[0] == 204


def endless_throws(server: Server, _long: LongGame) -> None:
    """20 rooms throw the largest moves there are, until they reach the limit on storage"""

    def play(_: int) -> None:
        player = Player.playing(server, chained(100))
        with suppress(RefusedError):
            for turn in range(1, 20_000):
                player.throw(turn)

    together(20, play)


def large_starts(server: Server, _long: LongGame) -> None:
    """100 rooms on the largest board, with six dice of 100 sides, are made and start at once"""
    settings = {"board": chained(10_000)["board"], "rules": {"dice": {"count": 6, "sides": 100}}}
    entry = {"type": "create", "name": "A", "odds": True, **settings}
    players = [Player(server, entry) for _ in range(100)]
    for player in players:
        player.ask({"type": "add_seat", "name": "B"}, "joined")
    together(100, lambda room: players[room].ask({"type": "start"}, "started"))


def refused_rules(server: Server, _long: LongGame) -> None:
    """100 rooms keep asking for rules that take the longest search to refuse"""
    rules = {"dice": {"count": 6, "faces": list(range(2, 101, 2))}, "start": 1, "again_on_six": True}
    players = [
        Player(server, {"type": "create", "name": "A", "board": {"cells": 10_000}}) for _ in range(100)
    ]
    end = time.monotonic() + SECONDS

    def ask(room: int) -> None:
        while time.monotonic() < end:
            with suppress(RefusedError):
                players[room].ask({"type": "configure", "rules": rules}, "settings")
            time.sleep(0.02)

    together(100, ask)


def large_welcomes(server: Server, _long: LongGame) -> None:
    """900 spectators enter a game on the largest board at once, and read nothing"""
    watch = {"type": "watch", "room": Player.playing(server, chained(10_000)).welcome["room"]}
    send_to_all(server, json.dumps(watch).encode())


def unfinished_messages(server: Server, _long: LongGame) -> None:
    """900 sockets each send all but the last byte of the largest message"""
    send_to_all(server, b" " * (256 << 10), hold_back=1)


def send_to_all(server: Server, message: bytes, hold_back: int = 0) -> None:
    frame = Frame(Opcode.TEXT, message).serialize(mask=True)
    connections = [server.unread_socket() for _ in range(900)]
    for connection in connections:
        with suppress(ConnectionError):
            connection.sendall(frame[: len(frame) - hold_back])
    time.sleep(SECONDS / 2)
    for connection in connections:
        connection.close()


CASES: list[Callable[[Server, LongGame], None]] = [
    nothing,
    long_chains,
    last_throw,
    abandoned_downloads,
    odds,
    unread_downloads,
    downloads,
    deletion,
    endless_throws,
    large_starts,
    refused_rules,
    large_welcomes,
    unfinished_messages,
]
