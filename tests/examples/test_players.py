"""The example players against the real server."""

import json
import os
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jsonschema
import pytest

from hosts import network

ROOT = Path(__file__).parents[2]
LADDERS = Path(os.environ.get("LADDERS_BIN", ROOT / "target/debug/ladders")).resolve()
SCHEMA = json.loads((ROOT / "protocol/schema.json").read_text())
PACKAGES = Path(os.environ.get("LADDERS_PACKAGES", ""))
PLAYERS = {
    "rust": [LADDERS.parent / "examples/player"],
    "python": [PACKAGES / "venv/bin/python", PACKAGES / "player.py"],
    "node": ["node", PACKAGES / "player.js"],
    "bare": ["node", ROOT / "client-example/bare-protocol/player.js"],
}
VERIFIERS = [[LADDERS, "verify"], [sys.executable, ROOT / "client-example/python/verify.py"]]

pytestmark = pytest.mark.skipif("LADDERS_PACKAGES" not in os.environ, reason="needs tests/install-packages")


def finish(process):
    output = process.stdout.read()
    assert process.wait() == 0, process.args
    return output


def messages(process):
    return [json.loads(line) for line in finish(process).split("\n") if line]


def start_server(hosts, *flags):
    address = f"{hosts.server_address}:0"
    server = hosts.start("server", LADDERS, "serve", "--listen", address, "--database", ":memory:", *flags)
    return server.stdout.readline().split()[-1]


def assert_fits_schema(name, values):
    validator = jsonschema.Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": SCHEMA["$defs"]})
    for value in values:
        validator.validate(value)


def test_three_languages_play_one_game_that_a_spectator_sees_and_both_verifiers_accept(tmp_path):
    with network([*PLAYERS, "watcher"], tmp_path) as hosts:
        if not hosts.namespaces:
            warnings.warn("played over loopback: network namespaces need Linux, root and `ip`", stacklevel=1)
        server = start_server(hosts)
        players = [hosts.start("rust", *PLAYERS["rust"], server, "Ana", "4")]
        invite = players[0].stdout.readline().strip()
        spectator = hosts.start("watcher", sys.executable, Path(__file__).parent / "spectator.py", invite)
        welcome = json.loads(spectator.stdout.readline())
        players.append(hosts.start("python", *PLAYERS["python"], invite, "Zoë 🐍"))
        players.append(hosts.start("node", *PLAYERS["node"], invite, 'Bo "\\'))
        players.append(hosts.start("bare", *PLAYERS["bare"], invite, "Cy"))

        # All at once: a long game would fill the pipe of a player who is not being read.
        watched, *played = ThreadPoolExecutor(5).map(messages, [spectator, *players])
        events = [message for message in watched if "seq" in message]
        assert [event["seq"] - welcome["seq"] for event in events] == list(range(1, len(events) + 1))
        assert events[-1]["ending"] == "won"
        game = events[[event["type"] for event in events].index("shuffling") :]
        for seen in played:
            assert [event for event in seen if event["seq"] >= game[0]["seq"]] == game

        record = json.loads((hosts.folder("watcher") / "record.json").read_bytes())
        assert sorted(record["header"]["players"]) == ["Ana", 'Bo "\\', "Cy", "Zoë 🐍"]
        assert all(record["secrets"]), "every player took part in the shuffle"
        assert_fits_schema("ServerMessage", [welcome, *watched])
        assert_fits_schema("Record", [record])

        link = f"{server}/g/{record['header']['game']}"
        for host in ("python", "node", "bare"):
            [receipt] = hosts.folder(host).glob("receipt-*.json")
            for verifier in VERIFIERS:
                claims = finish(hosts.start(host, *verifier, link, "--receipt", receipt))
                assert "Nobody chose the dice" in claims


@pytest.mark.parametrize("language", ["python", "node", "bare"])
def test_a_player_says_why_it_cannot_join(language, tmp_path, capfd):
    with network([language], tmp_path) as hosts:
        player = hosts.start(language, *PLAYERS[language], f"{start_server(hosts)}/r/K7M2QX", "Bo")
        assert player.wait() == 2
    assert "Refused" in capfd.readouterr().err
