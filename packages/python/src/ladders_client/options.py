"""What a program may tell a client."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypedDict

from .verifier.reading import Json

OFFLINE_SECONDS = 300


class Options(TypedDict, total=False):
    """`roll`, `choose` and `answer` may be `async`, and should be if they take long."""

    roll: Callable[[Json], object]
    """Gets the state before each of your throws, which waits for it."""
    choose: Callable[[Json, Json], int | Awaitable[int]]
    """Gets `thrown` and the state, and gives one of `thrown["options"]`. By default, the largest."""
    answer: Callable[[Json, Json], int | Awaitable[int]]
    """Gets `asked` and the state, and gives an index into `asked["options"]`. By default 0, a guess."""
    on_message: Callable[[Json, Json], object]
    """Hears all that the server says, with the state of the room, tournament or table that said it.

    It must not change that state. If it is `async`, it is not waited for.
    """
    on_receipt: Callable[[Json], object]
    """Gets the file for `ladders verify --receipt`, before anything that it notes is sent."""
    folder: str | Path
    """Where one player's tokens, secrets and receipts outlive the program. By default they are in memory."""
    offline_seconds: float
    """How long to keep trying a server that has gone away. By default 300."""
