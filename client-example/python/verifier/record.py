"""The six checks of "Records" in the specification, and the check against a receipt."""

from collections import deque
from dataclasses import dataclass
from hashlib import sha256

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from .dice import SeatDice, canonical_hash, dice_key
from .game import Game
from .reading import (
    CannotCheckError,
    Json,
    WrongError,
    as_bytes,
    as_list,
    as_number,
    as_numbers,
    as_object,
    as_text,
    parse,
    require,
)
from .table import read_board, read_rules

ENDINGS = ("won", "resigned", "capped", "abandoned")


@dataclass(frozen=True)
class Verified:
    """What a consistent, signed record establishes."""

    game: str
    players: list[str]
    commitments: list[bytes | None]
    public_key: bytes
    receipt: bytes
    key: bytes
    throws: int
    resignations: list[tuple[int, int]]
    """Each seat that resigned, with the throw that was due."""
    ending: str
    winner: int | None
    winner_if_played_on: int | None


def verify(text: str) -> Verified:
    """Raises WrongError, naming the first thing that is wrong, or CannotCheckError."""
    record = parse(text)
    header = as_object(record.get("header"), "header")
    if (version := as_number(header.get("version"), "version")) != 1:
        raise CannotCheckError(f"this verifier knows version 1, and the record is version {version}")
    game_id = as_text(header.get("game"), "game")
    as_number(header.get("attempt"), "attempt")
    players = [as_text(name, "a player") for name in as_list(header.get("players"), "players")]
    first = as_number(header.get("first"), "first")
    commitments = _by_seat(header.get("commitments"), "commitments")
    secrets = _by_seat(record.get("secrets"), "secrets")
    seed = as_bytes(record.get("seed"), "seed")
    public_key = as_bytes(record.get("public_key"), "public_key")
    signature = as_bytes(record.get("signature"), "signature", 64)
    moves = [_read_move(item) for item in as_list(record.get("moves"), "moves")]
    resignations = [_read_resignation(item) for item in as_list(record.get("resignations"), "resignations")]
    ranking = as_numbers(record.get("ranking"), "ranking")
    if (ending := record.get("ending")) not in ENDINGS:
        raise CannotCheckError(f"this version does not know the ending {ending!r}")
    rules, board = read_rules(header.get("rules")), read_board(header.get("board"))

    require(public_key == as_bytes(header.get("public_key"), "public_key"), "the key is not the header's")
    promised = as_bytes(header.get("server_commitment"), "server_commitment")
    require(sha256(seed).digest() == promised, "the seed is not the one that the server committed to")
    _check_secrets(len(players), secrets, commitments)

    receipt = canonical_hash(header)
    key = dice_key(receipt, seed, secrets)
    game = Game(board, rules, len(players), first)
    _check_moves(game, key, moves, resignations)
    actual = game.ending or "abandoned"
    require(ending == actual, f"the ending is {ending}, but these moves leave the game {actual}")
    require(ranking == game.ranking, f"the ranking is {ranking}, but the moves give {game.ranking}")
    _check_signature(record, public_key, signature)

    cut_short = bool(resignations) or ending == "abandoned"
    return Verified(
        game=game_id,
        players=players,
        commitments=commitments,
        public_key=public_key,
        receipt=receipt,
        key=key,
        throws=len(moves),
        resignations=resignations,
        ending=ending,
        winner=game.winner,
        winner_if_played_on=_play_out(Game(board, rules, len(players), first), key)
        if cut_short
        else game.winner,
    )


def check_receipt(verified: Verified, receipt: Json) -> int | None:
    """Returns the seat that holds the receipt's own commitment, if it names one."""
    if (game := receipt.get("game")) is not None:
        require(as_text(game, "game") == verified.game, f"the receipt is for another game, {game!r}")
    matches = as_bytes(receipt.get("receipt"), "receipt") == verified.receipt
    require(matches, "the header is not the one on the receipt")
    if receipt.get("commitment") is None:
        return None
    commitment = as_bytes(receipt["commitment"], "commitment")
    require(commitment in verified.commitments, "the receipt's commitment is not in the header")
    return verified.commitments.index(commitment)


def _by_seat(value: object, what: str) -> list[bytes | None]:
    return [None if item is None else as_bytes(item, f"each of {what}") for item in as_list(value, what)]


def _read_move(value: object) -> Json:
    move = as_object(value, "a move")
    return {
        key: as_numbers(move.get(key), key) if key == "dice" else as_number(move.get(key), key)
        for key in ("turn", "seat", "dice", "from", "to")
    }


def _read_resignation(value: object) -> tuple[int, int]:
    item = as_object(value, "a resignation")
    return as_number(item.get("seat"), "seat"), as_number(item.get("before_turn"), "before_turn")


def _check_secrets(seats: int, secrets: list[bytes | None], commitments: list[bytes | None]) -> None:
    require(len(secrets) == len(commitments) == seats, "secrets and commitments need one item a seat")
    for seat, (secret, commitment) in enumerate(zip(secrets, commitments, strict=True)):
        hashed = None if secret is None else sha256(secret).digest()
        require(hashed == commitment, f"the secret of seat {seat} does not match its commitment")


def _dice_by_seat(game: Game, key: bytes) -> list[SeatDice]:
    return [SeatDice(key, seat, game.rules.dice) for seat in range(len(game.positions))]


def _check_moves(game: Game, key: bytes, moves: list[Json], resignations: list[tuple[int, int]]) -> None:
    dice = _dice_by_seat(game, key)
    pending = deque(resignations)

    def resign_those_due() -> None:
        while pending and pending[0][1] == game.turn:
            game.resign(pending.popleft()[0])

    for claimed in moves:
        resign_those_due()
        require(game.ending is None, f"move {game.turn} comes after the end of the game")
        actual = game.throw(dice[game.seat].throw())
        for field, value in claimed.items():
            if value != actual[field]:
                turn = actual["turn"]
                raise WrongError(f"move {turn} has {field} {value}, but the seed gives {actual[field]}")
    resign_those_due()
    if pending:
        raise WrongError(f"the resignation of seat {pending[0][0]} fits no turn of the game")


def _check_signature(record: Json, public_key: bytes, signature: bytes) -> None:
    signed = canonical_hash({key: value for key, value in record.items() if key != "signature"})
    try:
        Ed25519PublicKey.from_public_bytes(public_key).verify(signature, b"ladders/v1/record" + signed)
    except InvalidSignature:
        raise WrongError("the signature does not hold") from None


def _play_out(game: Game, key: bytes) -> int | None:
    dice = _dice_by_seat(game, key)
    while game.ending is None and not game.ranking:
        game.throw(dice[game.seat].throw())
    return game.winner
