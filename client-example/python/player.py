"""Plays one game of Ladders, or a whole tournament, and verifies it. Prints each event as a line of JSON."""

import asyncio
import json
import sys
from pathlib import Path

from ladders_client import CannotCheckError, Json, RefusedError, WrongError, join


def show(message: Json, state: Json) -> None:
    if "seq" in message and message["type"] != "welcome":
        print(json.dumps(message), flush=True)


async def play(invite: str, name: str) -> None:
    async with (
        join(
            invite,
            name,
            choose=lambda thrown, state: max(thrown["options"]),  # The strategy: the larger die, or forwards.
            on_message=show,
            on_receipt=lambda kept: Path(f"receipt-{kept['receipt'][:8]}.json").write_text(json.dumps(kept)),
        ) as client
    ):
        async for result in client.games():
            claim = "the shuffle was fair" if result.fair_shuffle else "consistent, no more"
            print(f"Verified: {claim}.", *result.warnings, file=sys.stderr)
            if not client.is_tournament:
                break


try:
    if len(sys.argv) != 3:
        raise ValueError("usage: player.py http://HOST:PORT/r/ROOM NAME")
    asyncio.run(play(*sys.argv[1:]))
except (WrongError, CannotCheckError, RefusedError, ConnectionError, ValueError) as error:
    print(error, file=sys.stderr)
    sys.exit(1 if isinstance(error, WrongError) else 2)
