"""Takes a member's turns in one room, by asking the program's functions."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Coroutine
from copy import deepcopy

from .observed_game import ObservedGame
from .options import Options
from .session import Session
from .state import pick
from .storage import Storage
from .verifier.reading import Json

Spawn = Callable[[Coroutine[None, None, None]], asyncio.Task[None]]


async def _decision(value: int | Awaitable[int]) -> int:
    return await value if inspect.isawaitable(value) else value


class Player:
    def __init__(self, session: Session, storage: Storage, options: Options, spawn: Spawn) -> None:
        self.observed = ObservedGame(storage, options.get("on_receipt"))
        self.session = session
        self._options = options
        self._spawn = spawn
        self._due: Json | None = None
        """What tells which throw, choice or answer is being made."""
        self._deciding: asyncio.Task[None] | None = None

    def hear(self, message: Json) -> None:
        state, member = self.session.state, self.session.welcome.get("member")
        self.observed.observe(message, state, member)
        is_mine = (state["next"] or {}).get("member", "") == member and not state["paused"]
        open_throw = state.get("thrown") or state.get("asked") or {}
        due = pick(state, "game", "next") | pick(open_throw, "dice", "options") if is_mine else None
        if due != self._due:
            self.stop()
        if state["phase"] == "shuffling":
            self.session.set_due(self.observed.shuffle(state, member))
        elif due != self._due or not due:
            self.session.set_due(None)
            if due:
                self._deciding = self._spawn(self._play(deepcopy(state)))
        self._due = due

    def send(self, command: Json) -> None:
        """For a command of the program's own."""
        self.observed.will_send(command)
        self.session.send(command)

    def stop(self) -> None:
        """Gives up the decision that the program is making."""
        if self._deciding:
            self._deciding.cancel()

    async def _play(self, state: Json) -> None:
        if thrown := state.get("thrown"):
            choose = self._options.get("choose")
            by = await _decision(choose(thrown, state)) if choose else max(thrown["options"])
            if type(by) is not int or by not in thrown["options"]:
                raise ValueError(f"choose gave {by!r}, which is not one of the options")
            command = {"type": "choose", "by": self.observed.choice(thrown, by)}
        elif asked := state.get("asked"):
            answer = self._options.get("answer")
            option = await _decision(answer(asked, state)) if answer else 0
            if type(option) is not int or option not in range(len(asked["options"])):
                raise ValueError(f"answer gave {option!r}, which is not the index of an option")
            command = {"type": "answer", "option": option}
        else:
            if (roll := self._options.get("roll")) and inspect.isawaitable(waiting := roll(state)):
                await waiting
            command = {"type": "roll", **self.observed.link(self.session.state)}
        now = self.session.state
        self.session.set_due(command | {"turn": now["next"]["turn"], "game": now["game"]})
