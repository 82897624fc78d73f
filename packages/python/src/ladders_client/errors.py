"""How a client can fail, besides a record that is wrong or cannot be checked."""

from .verifier.reading import Json


class RefusedError(Exception):
    """The server did not let this client in. `code` says why."""

    def __init__(self, refusal: Json) -> None:
        # repr() keeps the server from sending control codes to the terminal.
        super().__init__(f"Refused: {refusal['message']!r}")
        self.code: str = refusal["code"]
        self.refusal = refusal


class ClosedError(ConnectionError):
    """The room was closed, this client was removed from it, or it cannot go on playing there."""
