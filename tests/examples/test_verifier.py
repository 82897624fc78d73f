"""The Python verifier against the protocol's test vectors."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from verifier.dice import SeatDice, canonical_hash, dice_key
from verifier.game import Game
from verifier.reading import CannotCheckError, WrongError
from verifier.record import verify
from verifier.table import read_board, read_dice, read_rules

ROOT = Path(__file__).parents[2]


def vector(file):
    return json.loads((ROOT / "protocol/vectors" / file).read_bytes())


def each_case(file):
    return pytest.mark.parametrize("case", vector(file), ids=lambda case: case["name"])


def start(case):
    return Game(read_board(case["board"]), read_rules(case["rules"]), case["players"], case["first"])


def test_the_known_shuffle_gives_the_known_throws():
    known = vector("dice.json")
    receipt = canonical_hash(known["header"])
    secrets = [secret and bytes.fromhex(secret) for secret in known["secrets"]]
    key = dice_key(receipt, bytes.fromhex(known["seed"]), secrets)
    assert (receipt.hex(), key.hex()) == (known["receipt"], known["key"])

    def throws(seat, rule):
        dice = SeatDice(key, seat, read_dice(rule))
        return [dice.throw()[0] for _ in range(20)]

    assert [throws(seat, {}) for seat in range(3)] == known["plain_die_by_seat"]
    for die in known["other_dice_from_the_same_key_seat_0"]:
        assert throws(0, {"faces": die["faces"], "weights": die["weights"]}) == die["throws"]


@each_case("rules.json")
def test_a_worked_game_is_played_as_written(case):
    game = start(case)
    for item in case["play"]:
        if "resign" in item:
            game.resign(item["resign"])
        else:
            assert game.throw(item["dice"]) == item
    end = game.positions, None if game.ending else game.seat, game.ending, game.ranking, game.winner
    assert end == tuple(case[key] for key in ("positions", "next", "ending", "ranking", "winner"))


@each_case("refused.json")
def test_a_table_that_makes_no_game_is_refused(case):
    with pytest.raises(WrongError):
        start(case)


@each_case("records.json")
def test_a_record_gets_its_verdict(case):
    if case["verdict"] != "valid":
        with pytest.raises(WrongError if case["verdict"] == "wrong" else CannotCheckError):
            verify(case["record"])
        return
    verified = verify(case["record"])
    assert (verified.receipt.hex(), verified.key.hex()) == (case["receipt"], case["key"])
    assert verified.winner == case["winner"]
    assert verified.winner_if_played_on == case.get("winner_if_played_on", case["winner"])


@pytest.mark.parametrize(
    ("name", "arguments", "status", "says"),
    [
        ("the default rules", [], 0, "Receipt: not checked"),
        ("resignations", [], 0, "On the server's word: 'Bo' resigned"),
        ("the default rules", ["--receipt", "00" * 32], 1, "not the one on the receipt"),
        ("the default rules", ["--key", "00" * 32], 1, "another key"),
        ("another seed", [], 1, "seed"),
        ("a later version", [], 2, "version 2"),
    ],
)
def test_the_command_exits_as_ladders_verify_does(name, arguments, status, says):
    [record] = [case["record"] for case in vector("records.json") if case["name"] == name]
    command = [sys.executable, ROOT / "client-example/python/verify.py", "-", *arguments]
    result = subprocess.run(command, input=record.encode("utf-16"), capture_output=True)
    assert result.returncode == status
    assert says in (result.stderr if status else result.stdout).decode()
