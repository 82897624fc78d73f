"""Fetches a finished game's record, and holds it against what the client saw and sent."""

import asyncio
import json
from dataclasses import dataclass
from http.client import HTTPException
from time import monotonic
from urllib.error import HTTPError
from urllib.request import urlopen

from .observed_game import Shown
from .state import pick
from .verifier import record as records
from .verifier.command import MAX_DOWNLOAD
from .verifier.dice import canonical_hash
from .verifier.house_rules import loaded_die
from .verifier.reading import CannotCheckError, Json, require


@dataclass(frozen=True)
class Result:
    """A game whose record holds."""

    game: str
    players: list[str]
    """By seat."""
    winner: int | None
    """A seat."""
    ending: str
    fair_shuffle: bool
    """Your own secret went into the dice. Otherwise the record is only consistent."""
    warnings: list[str]
    """What is not wrong, and is worth knowing."""
    record: str
    """As the server gave it or, if it was deleted, as rebuilt from what was shown."""
    signed: bool
    """A rebuilt record has no signature."""
    receipt: Json | None


def verify(record: str, receipt: Json | None = None) -> Result:
    """Checks a record, against a receipt if there is one. Raises WrongError or CannotCheckError."""
    return _result(records.verify(record), record, receipt, 0)


def _result(verified: records.Verified, record: str, receipt: Json | None, lost_starts: int) -> Result:
    fair_shuffle = receipt is not None and records.check_receipt(verified, receipt) is not None
    warnings = [f"{doubt.capitalize()}." for doubt in records.doubts(verified, receipt or {})]
    if voided := max(lost_starts, verified.attempt - 1):
        warnings.append(f"Starts that came to nothing before this game: {voided}. Be wary if that is common.")
    if warning := loaded_die(verified.rules.dice):
        warnings.append(warning)
    return Result(
        verified.game,
        verified.players,
        verified.winner,
        verified.ending,
        fair_shuffle,
        warnings,
        record,
        verified.signed,
        receipt,
    )


def _rebuild(shown: Shown) -> str:
    if len(shown.moves) != shown.end["throws"]:
        raise CannotCheckError("the record is gone, and this client did not see every move")
    start = {"header": shown.header, "secrets": shown.secrets, "public_key": shown.header["public_key"]}
    end = pick(shown.end, "seed", "resignations", "ending", "ranking")
    return json.dumps(start | {"moves": shown.moves} | end)


def verify_as_shown(fetched: str | None, shown: Shown) -> Result:
    text = _rebuild(shown) if fetched is None else fetched
    verified, record = records.verify(text, allow_unsigned=fetched is None), json.loads(text)
    require(verified.receipt == canonical_hash(shown.header), "the record is of another game than was shown")
    result = _result(verified, text, shown.receipt, shown.lost_starts)
    for throw in shown.throws:
        move = verified.moves[throw["turn"] - 1] if 0 < throw["turn"] <= verified.throws else {}
        is_dropped = "to" not in throw and move.get("seat") != throw["seat"]
        require(
            is_dropped or pick(move, *throw) == throw,
            f"the record has another turn {throw['turn']} than was shown",
        )
    for turn, positions in shown.positions:
        require(
            _could_be(positions, turn, verified),
            f"the record has other cells after turn {turn} than were shown",
        )
    end = pick(record, "ending", "ranking", "seed", "resignations")
    end |= {"game": verified.game, "winner": verified.winner, "throws": verified.throws}
    require(end == shown.end, "the record has another ending than was shown")
    return result


def _could_be(positions: list[int], turn: int, verified: records.Verified) -> bool:
    """A record does not list bumps, so a token may also be back at the start."""
    start = verified.rules.start
    cells = {move["seat"]: move["to"] for move in verified.moves[:turn]}
    return all(
        cell == cells.get(seat, start) or (verified.rules.bump and cell == start)
        for seat, cell in enumerate(positions)
    )


def _download(url: str) -> str:
    with urlopen(url, timeout=30) as response:
        return bytes(response.read(MAX_DOWNLOAD)).decode()


async def fetch_record(url: str, offline_seconds: float) -> str | None:
    """Asks again while the server is busy or away. Gives None if it has no such record."""
    deadline = monotonic() + offline_seconds
    while True:
        try:
            return await asyncio.to_thread(_download, url)
        except (OSError, HTTPException) as error:
            if isinstance(error, HTTPError) and error.code == 404:
                return None
            is_lasting = isinstance(error, HTTPError) and error.code < 500 and error.code != 429
            if is_lasting or monotonic() > deadline:
                raise CannotCheckError(f"{url}: {error}") from error
        await asyncio.sleep(1)
