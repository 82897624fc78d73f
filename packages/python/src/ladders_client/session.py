"""One socket's place in a room or a tournament, kept current across lost connections."""

import asyncio
import json
import random
import secrets
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus

from .errors import ClosedError, RefusedError
from .state import apply
from .verifier.reading import Json

FEATURES = ["choice", "questions", "tournament"]
PING_SECONDS = 5
LONGEST_WAIT_SECONDS = 5
MAX_MESSAGE_BYTES = 16 * 1024 * 1024
LEFT, REMOVED = 4000, 4001
REMEMBERED = 8
"""A room remembers the `once` of as many commands."""
MOST_WAITING = 256
IN_DOUBT_SECONDS = 2
"""A command gets no answer. It counts as done once the server is heard this long afterwards."""


class Session:
    def __init__(self, server: str, command: Json, offline_seconds: float) -> None:
        self.state: Json = {}
        self.welcome: Json = {}
        self._url = f"{server.replace('http', 'ws', 1)}/ws"
        self._enter = command
        self._offline_seconds = offline_seconds
        self._seq = 0
        self._heard_at = monotonic()
        self._failures = 0
        self._not_before = 0.0
        self._waiting: deque[Json] = deque()
        self._in_doubt: deque[tuple[float, Json]] = deque(maxlen=REMEMBERED)
        self._due: Json | None = None
        self._due_is_sent = False
        self._may_write = asyncio.Event()
        self._drained = asyncio.Event()
        self._drained.set()

    def send(self, command: Json) -> None:
        """For a command that must not be done twice."""
        if len(self._waiting) >= MOST_WAITING:
            raise OverflowError(f"{MOST_WAITING} commands already wait for the server")
        once = secrets.token_hex(12)
        self._waiting.append({"once": once, "id": once, **command})
        self._drained.clear()
        self._may_write.set()

    def set_due(self, command: Json | None) -> None:
        """For the step of the game that is awaited. It names its turn, so it is safe to repeat."""
        if command != self._due:
            self._due, self._due_is_sent = command, False
            self._may_write.set()

    async def drain(self) -> None:
        """Gives the commands that still wait a moment to go out."""
        with suppress(TimeoutError):
            async with asyncio.timeout(IN_DOUBT_SECONDS):
                await self._drained.wait()

    async def run(self, listener: Callable[[Json], bool]) -> None:
        """Gives each message to `listener`, until that gives true or this member has left."""
        while True:
            try:
                socket = await connect(
                    self._url,
                    ping_interval=PING_SECONDS,
                    ping_timeout=PING_SECONDS,
                    close_timeout=1,
                    max_size=MAX_MESSAGE_BYTES,
                )
            except (OSError, InvalidHandshake) as error:
                # A wrong address is told of at once.
                is_busy = isinstance(error, InvalidStatus) and error.response.status_code in (429, 503)
                if not self.welcome and self._enter["type"] != "resume" and not is_busy:
                    raise ConnectionError(f"cannot connect to {self._url}: {error}") from error
            else:
                try:
                    if await self._converse(socket, listener):
                        return
                finally:
                    await socket.close()
            if monotonic() - self._heard_at > self._offline_seconds:
                raise ConnectionError(f"{self._url} has not answered for {self._offline_seconds} s")
            wait = min(LONGEST_WAIT_SECONDS, 0.25 * 2 ** min(self._failures, 8)) * random.uniform(0.5, 1)
            self._failures += 1
            await asyncio.sleep(max(wait, self._not_before - monotonic()))

    async def _converse(self, socket: ClientConnection, listener: Callable[[Json], bool]) -> bool:
        """Gives whether the session is over. Otherwise it goes on with a new socket."""
        writer = None
        try:
            point = {"after": self._seq, "log": self.welcome["log"]} if self.welcome else {}
            await socket.send(json.dumps({**self._enter, **point, "features": FEATURES, "id": "enter"}))
            while self._receive(message := json.loads(frame := await socket.recv())):
                if message["type"] == "welcome" and not writer:
                    writer = asyncio.create_task(self._write(socket))
                # Its own copy, since `state` holds parts of the other and changes them.
                if not self._is_dealt_with(message) and listener(json.loads(frame)):
                    return True
        except ConnectionClosed as closed:
            code = closed.rcvd.code if closed.rcvd else 0
            if code > LEFT:
                raise ClosedError("you were removed" if code == REMOVED else "the room was closed") from None
            return code == LEFT
        finally:
            if writer:
                writer.cancel()
        return False

    def _receive(self, message: Json) -> bool:
        """Gives false if this socket is of no more use."""
        if message["type"] == "error" and message.get("id") == "enter":
            # After too many wrong passwords the wait is minutes long, and ends with the same guess.
            if not message["retry"] or (message["code"] == "rate_limited" and self._enter.get("password")):
                raise RefusedError(message)
            self._hold_back(message)
            return False
        if message["type"] == "welcome":
            self._note_welcome(message)
        elif "seq" in message:
            if message["seq"] != self._seq + 1:
                return False
            self._seq += 1
            apply(self.state, message)
        self._heard_at = monotonic()
        while self._in_doubt and self._heard_at - self._in_doubt[0][0] > IN_DOUBT_SECONDS:
            self._in_doubt.popleft()
        return True

    def _note_welcome(self, welcome: Json) -> None:
        self.welcome, self._seq, self._failures = welcome, welcome["seq"], 0
        self.state = welcome.get("state", self.state)
        if "member" in welcome:
            kept: Json = {key: self._enter[key] for key in ("token", "odds") if key in self._enter}
            self._enter = {"type": "resume", "room": welcome["room"], **kept}
        while self._in_doubt:
            self._waiting.appendleft(self._in_doubt.pop()[1])
        self._due_is_sent = False
        self._may_write.set()

    def _is_dealt_with(self, message: Json) -> bool:
        """Deals with the refusals that nobody needs to hear of."""
        if message["type"] != "error":
            return False
        is_due = message.get("id") == "due"
        refused = next((sent for sent in self._in_doubt if sent[1]["id"] == message.get("id")), None)
        if refused:
            self._in_doubt.remove(refused)
        if not message["retry"] or not (refused or is_due):
            # The events that follow say what became of a late throw or shuffle.
            return is_due and (message["code"].startswith("stale_") or message["code"] == "paused")
        self._hold_back(message)
        if refused:
            self._waiting.append(refused[1])
        else:
            self._due_is_sent = False
        self._may_write.set()
        return True

    def _hold_back(self, refusal: Json) -> None:
        self._not_before = monotonic() + refusal.get("retry_after_ms", 1000) / 1000

    async def _write(self, socket: ClientConnection) -> None:
        try:
            await socket.send('{"type":"ping"}')
            while True:
                self._may_write.clear()
                if (wait := self._not_before - monotonic()) > 0:
                    await asyncio.sleep(wait)
                elif self._due and not self._due_is_sent:
                    self._due_is_sent = True
                    await socket.send(json.dumps({**self._due, "id": "due"}))
                elif self._waiting:
                    command = self._waiting.popleft()
                    # A restart forgets the `once` of chat, which would then be said twice.
                    if command["type"] not in ("chat", "react"):
                        self._in_doubt.append((monotonic(), command))
                    await socket.send(json.dumps(command))
                else:
                    self._drained.set()
                    await self._may_write.wait()
        except ConnectionClosed:
            return  # The reader finds it too, and connects again.
