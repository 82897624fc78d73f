"""A client for the Ladders game server. It plays, reconnects and verifies each game.

Only the names below are public. Messages and states are dictionaries, as in the protocol's specification.
"""

from .client import Client, connect, join
from .errors import ClosedError, RefusedError
from .options import Options
from .result import Result, verify
from .verifier.reading import CannotCheckError, Json, WrongError

__all__ = [
    "CannotCheckError",
    "Client",
    "ClosedError",
    "Json",
    "Options",
    "RefusedError",
    "Result",
    "WrongError",
    "connect",
    "join",
    "verify",
]
