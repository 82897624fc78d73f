"""A place in a room or a tournament, for a program: it plays each game, and verifies it."""

import asyncio
import inspect
import json
import re
import secrets
from collections import deque
from collections.abc import AsyncIterator, Coroutine
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from typing import Unpack
from urllib.parse import quote

from .errors import ClosedError, RefusedError
from .observed_game import ObservedGame, Shown
from .options import OFFLINE_SECONDS, Options
from .player import Player
from .result import Result, fetch_record, verify_as_shown
from .session import Session
from .storage import Storage
from .verifier.reading import Json

UNREAD_KEPT = 1000
"""Games that have ended and wait for `games()`. A program that never calls it loses the oldest."""
FOR_THE_TABLE = ("resign", "auto_throw", "chat", "react", "leave")


class Client:
    """Comes from `join` or `connect`."""

    def __init__(self, server: str, command: Json, options: Options) -> None:
        self._server = server
        self._options = options
        self._offline_seconds = options.get("offline_seconds", OFFLINE_SECONDS)
        self._token = command.get("token") or secrets.token_hex(32)
        if "room" in command:
            if "token" not in command:
                self._token = self._storage(command["room"]).values.get("token", self._token)
            # It is stored before it is sent, so that a lost `welcome` leaves no second seat behind.
            self._storage_with_token(command["room"])
        self._session = Session(
            server, {"shuffle": True, **command, "token": self._token}, self._offline_seconds
        )
        self._player: Player | None = None
        self._tables: set[str] = set()
        self._at_table: Player | None = None
        self._unread: deque[tuple[ObservedGame, Shown]] = deque(maxlen=UNREAD_KEPT)
        self._latest: Shown | None = None
        self._failure: BaseException | None = None
        self._is_failure_told = False
        self._changed = asyncio.Event()
        self._tasks: set[asyncio.Task[None]] = set()
        self._running = self._spawn(self._session.run(self._hear))

    @property
    def state(self) -> Json:
        """The room or the tournament, as the server's events have left it. Do not change it."""
        return self._session.state

    @property
    def member(self) -> str | None:
        """Your id in `state`, or None for a spectator."""
        return self._session.welcome.get("member")

    @property
    def is_tournament(self) -> bool:
        return "tournament" in self.state

    @property
    def invite(self) -> str:
        """The link with which others come in."""
        room, watch_code = self._session.welcome["room"], self._session.welcome["watch_code"]
        return f"{self._server}/{'w' if room == watch_code else 'r'}/{room}"

    def send(self, command: Json) -> None:
        """Sends a command to the room or the tournament, as soon as there is a connection.

        It is done at most once. A refusal comes to `on_message`. What concerns a tournament's game goes to
        its table.
        """
        if self._running.done():
            raise ClosedError("this client is closed")
        json.dumps(command)  # Fails here, where the caller can see it.
        player = self._player or (self._at_table if command.get("type") in FOR_THE_TABLE else None)
        if player:
            player.send(command)
        if not player or (self.is_tournament and command["type"] == "leave"):
            self._session.send(command)

    async def games(self) -> AsyncIterator[Result]:
        """Gives each game that ends, once its record has been verified against what this client saw and sent.

        It stops after a tournament or a `leave`, and raises whatever else ended the client.
        """
        while self._unread or await self._wait():
            if self._unread:
                observed, shown = self._unread.popleft()
                url = f"{self._server}/api/games/{quote(shown.header['game'], safe='')}"
                record = await fetch_record(url, self._offline_seconds)
                result = await asyncio.to_thread(verify_as_shown, record, shown)
                observed.forget(shown.receipt)
                yield result

    async def _wait(self) -> bool:
        """Waits for any change. Gives false if there will be none."""
        if self._failure:
            self._is_failure_told = True
            raise self._failure
        if not self._tasks:
            return False
        self._changed.clear()
        await self._changed.wait()
        return True

    async def _close(self) -> None:
        if not self._running.done():
            await self._session.drain()
        if self._at_table:
            await self._at_table.session.drain()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _spawn(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._note_done)
        return task

    def _note_done(self, task: asyncio.Task[None]) -> None:
        self._tasks.remove(task)
        if not task.cancelled() and (error := task.exception()):
            self._failure = self._failure or error
        # A tournament's last table may be heard to end a moment after the tournament itself.
        if self._failure or (task is self._running and not self.is_tournament):
            for other in self._tasks:
                other.cancel()
        self._changed.set()

    def _storage(self, room: str) -> Storage:
        return Storage(self._options.get("folder"), self._server, room)

    def _storage_with_token(self, room: str) -> Storage:
        storage = self._storage(room)
        storage.values["token"] = self._token
        storage.save()
        return storage

    def _tell(self, message: Json, session: Session) -> None:
        on_message = self._options.get("on_message")
        if on_message and inspect.iscoroutine(work := on_message(message, session.state)):
            self._spawn(work)

    def _hear(self, message: Json) -> bool:
        is_first = message["type"] == "welcome" and not self._player
        if is_first:
            storage = self._storage_with_token(message["room"])
            self._player = (
                None if self.is_tournament else Player(self._session, storage, self._options, self._spawn)
            )
            self._changed.set()
        if self._player:
            self._player.hear(message)
            shown = self._player.observed.shown
            if shown and shown.end and shown is not self._latest:
                self._latest = shown
                # A game that was over already counts only if an earlier run played it, and did not verify it.
                if shown.receipt or not is_first:
                    self._note_end(self._player.observed, shown)
        elif message["type"] == "dealt" and message["room"] not in self._tables:
            self._tables.add(message["room"])
            self._spawn(self._play_at(message["room"]))
        self._tell(message, self._session)
        return self.is_tournament and self.state["phase"] == "finished"

    async def _play_at(self, table: str) -> None:
        session = Session(
            self._server, {"type": "resume", "room": table, "token": self._token}, self._offline_seconds
        )
        player = self._at_table = Player(session, self._storage(table), self._options, self._spawn)

        def hear(message: Json) -> bool:
            player.hear(message)
            self._tell(message, session)
            if (shown := player.observed.shown) and shown.end:
                self._note_end(player.observed, shown)
            return bool(shown and shown.end)

        # The host may end a table before its game, and the tournament goes on.
        try:
            with suppress(ClosedError):
                await session.run(hear)
        except RefusedError as error:
            self._tell(error.refusal, self._session)
        finally:
            if self._at_table is player:
                self._at_table = None
        player.stop()

    def _note_end(self, observed: ObservedGame, shown: Shown) -> None:
        self._unread.append((observed, shown))
        self._changed.set()


@asynccontextmanager
async def connect(server: str, command: Json, **options: Unpack[Options]) -> AsyncIterator[Client]:
    """Enters with any of the protocol's entering commands. It adds `token`, `shuffle` and `features`.

    Use it with `async with`. At the end it disconnects, and the seat is kept: to give it up, send `leave`.
    """
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"there is no option {min(unknown)}")
    client = Client(server.rstrip("/"), command, options)
    try:
        while not client.state and await client._wait():
            pass
        yield client
    finally:
        await client._close()
    if client._failure and not client._is_failure_told:
        raise client._failure


def join(invite: str, name: str, **options: Unpack[Options]) -> AbstractAsyncContextManager[Client]:
    """Takes a seat in a room, or enters a tournament. With the same `folder`, it is the same player."""
    if not (parts := re.fullmatch(r"(https?://[^?#]+)/[rw]/([^/?#]+)/?([?#].*)?", invite)):
        raise ValueError(f"an invite looks like http://HOST/r/CODE, and not like {invite}")
    return connect(parts[1], {"type": "join", "room": parts[2], "name": name}, **options)
