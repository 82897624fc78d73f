"""The client packages, as built and installed outside the checkout, through restarts."""

import json
import subprocess
import sys
from contextlib import ExitStack

import pytest
from websockets.sync.client import connect

from hosts import Hosts
from test_players import LADDERS, PACKAGES, PLAYERS, ROOT, messages, pytestmark  # noqa: F401

CLIENTS = {
    "python": [PACKAGES / "venv/bin/python", PACKAGES / "remote_client.py"],
    "node": ["node", PACKAGES / "remote_client.js"],
}
each_language = pytest.mark.parametrize("language", CLIENTS)
BOARD = {"cells": 14, "snakes": [], "ladders": []}
CHOICES = {"choice": "die", "dice": {"count": 2, "faces": [1, 2]}, "finish": "reach"}
TOKEN = "ab" * 32


def until(lines, kind):
    for message in map(json.loads, lines):
        assert message["type"] != "error", message
        if message["type"] == kind:
            return message
    raise AssertionError(f"no {kind} came")


def tell(client, command=None):
    print(json.dumps(command), file=client.stdin, flush=True)
    return until(client.stdout, "obeyed")["state"]


class Rig:
    """A server that can be killed, and come back on its port."""

    def __init__(self, cleanup, folder):
        self.cleanup, self.hosts, self.url = cleanup, Hosts(cleanup, folder), "http://127.0.0.1:0"
        self.start()

    def start(self):
        where = ["--listen", self.url.removeprefix("http://"), "--database", "ladders.db"]
        self.server = self.hosts.start("server", LADDERS, "serve", *where, "--bot-delay-ms", "0")
        self.url = self.server.stdout.readline().split()[-1].rstrip("/")

    def kill(self):
        self.server.kill()
        self.server.wait()

    def socket(self, **command):
        address = f"{self.url.replace('http', 'ws', 1)}/ws"
        socket = self.cleanup.enter_context(connect(address, proxy=None, max_queue=None))
        socket.send(json.dumps({**command, "features": ["tournament"]}))
        return socket, until(socket, "welcome")

    def client(self, language, late=False, **command):
        """A `late` one asks for no result until it has been told something."""
        arguments = [self.url, json.dumps(command), *(["late"] if late else [])]
        client = self.hosts.start(language, *CLIENTS[language], *arguments)
        return client, until(client.stdout, "welcome")


@pytest.fixture
def rig(tmp_path):
    with ExitStack() as cleanup:
        yield Rig(cleanup, tmp_path)


def throw_until(host, member, due, last_turn):
    """The host holds a seat, so the game waits for the test. It returns just after a throw, or at the end."""
    while True:
        if due and due["member"] == member:
            host.send(json.dumps({"type": "roll", "turn": due["turn"]}))
            if due["turn"] >= last_turn:
                return
        if (message := json.loads(host.recv()))["type"] == "finished":
            return
        due = message.get("next")


def own_moves(record):
    return [move for move in record["moves"] if move["seat"] == 1]


@each_language
@pytest.mark.parametrize("restarted", ["server", "client"])
def test_a_game_with_choices_is_finished_and_verified_after_a_restart(rig, language, restarted):
    host, welcome = rig.socket(type="create", name="Ana", token=TOKEN, board=BOARD, rules=CHOICES)
    room, member = welcome["room"], welcome["member"]
    client, seated = rig.client(language, type="join", room=room, name="Bo")
    host.send(json.dumps({"type": "start"}))
    throw_until(host, member, None, 5)
    if restarted == "server":
        rig.kill()
        rig.start()
    else:
        client.kill()
        client.wait()
        client, again = rig.client(language, type="join", room=room, name="Bo")
        assert again["member"] == seated["member"]
    host, welcome = rig.socket(type="resume", room=room, token=TOKEN)
    assert welcome["state"]["phase"] == "playing"
    throw_until(host, member, welcome["state"]["next"], 1000)

    result = until(client.stdout, "result")
    moves = own_moves(result["record"])
    assert (result["fair"], result["record"]["ending"], result["record"]["resignations"]) == (True, "won", [])
    assert len(moves) > 5
    assert all("link" in move and "auto" not in move and move["by"] == max(move["dice"]) for move in moves)
    assert tell(client) == rig.socket(type="watch", room=room)[1]["state"]


@each_language
def test_a_command_is_done_once_whether_it_was_sent_before_or_during_an_outage(rig, language):
    client, welcome = rig.client(language, type="create", name="Ana")
    tell(client, {"type": "add_seat", "name": "Before"})
    rig.kill()
    tell(client, {"type": "add_seat", "name": "During"})
    rig.start()
    until(client.stdout, "welcome")
    watcher, _ = rig.socket(type="watch", room=welcome["room"])
    tell(client, {"type": "start"})
    assert until(watcher, "started")["header"]["players"] == ["Ana", "Before", "During"]


@each_language
def test_an_entrant_answers_questions_in_every_round_of_a_tournament_through_a_restart(rig, language):
    host, welcome = rig.socket(type="create_tournament", rounds=2, token=TOKEN, board=BOARD)
    questions = [{"text": "Ready?", "right": ["yes"], "wrong": ["no", "never"]}]
    host.send(json.dumps({"type": "set_questions", "questions": questions}))
    host.send(json.dumps({"type": "configure", "rules": {"ask": "throws", "finish": "reach"}}))
    client, _ = rig.client(language, type="join", room=welcome["room"], name="Bo")
    example = rig.hosts.start("example", *PLAYERS[language], f"{rig.url}/r/{welcome['room']}", "Cy")
    while until(host, "entered")["name"] != "Cy":
        pass
    host.send(json.dumps({"type": "start"}))
    until(host, "table_ended")
    rig.kill()
    rig.start()
    host, _ = rig.socket(type="resume", room=welcome["room"], token=TOKEN)
    host.send(json.dumps({"type": "start"}))

    for _ in range(2):
        result = until(client.stdout, "result")
        seat = result["record"]["header"]["players"].index("Bo")
        answers = {move.get("right") for move in result["record"]["moves"] if move["seat"] == seat}
        assert (result["fair"], answers) == (True, {True})
    until(client.stdout, "done")
    assert [event["type"] for event in messages(example)].count("finished") == 2
    assert len(list(rig.hosts.folder("example").glob("receipt-*.json"))) == 2
    assert tell(client) == rig.socket(type="watch", room=welcome["room"])[1]["state"]


@each_language
def test_an_entrant_can_chat_and_resign_at_its_table(rig, language):
    host, welcome = rig.socket(type="create_tournament", rounds=1, token=TOKEN)
    client, _ = rig.client(language, type="join", room=welcome["room"], name="Bo")
    rig.socket(type="join", room=welcome["room"], name="Idle", token="cd" * 32)
    host.send(json.dumps({"type": "start"}))
    table = until(client.stdout, "dealt")["room"]
    idle, _ = rig.socket(type="resume", room=table, token="cd" * 32)
    while (seen := json.loads(client.stdout.readline()))["type"] != "started":
        if seen["type"] == "welcome" and seen.get("state", {}).get("phase") == "playing":
            break
    for command in ({"type": "chat", "text": "Bye"}, {"type": "resign"}):
        print(json.dumps(command), file=client.stdin, flush=True)
    assert until(idle, "chat")["text"] == "Bye"
    record = until(client.stdout, "result")["record"]
    assert [record["header"]["players"][one["seat"]] for one in record["resignations"]] == ["Bo"]


@each_language
@pytest.mark.parametrize("rules", [{"finish": "reach"}, CHOICES])
def test_a_record_that_the_host_deleted_is_rebuilt_and_verified(rig, language, rules):
    host, welcome = rig.socket(type="create", name="Ana", token=TOKEN, board=BOARD, rules=rules)
    client, _ = rig.client(language, type="join", room=welcome["room"], name="Bo", late=True)
    host.send(json.dumps({"type": "start"}))
    throw_until(host, welcome["member"], None, 1000)
    host.send(json.dumps({"type": "delete_records"}))
    until(client.stdout, "records_deleted")
    tell(client)
    result = until(client.stdout, "result")
    assert (result["fair"], result["signed"], result["record"]["ending"]) == (True, False, "won")


def test_both_packages_bring_their_types():
    def check(name, source, *checker):
        (PACKAGES / name).write_text(source)
        said = subprocess.run([*checker, name], cwd=PACKAGES, capture_output=True, text=True).stdout
        return [line for line in said.splitlines() if ": error" in line]

    source = """import { join } from "ladders-client";
const client = await join("", "", { choose: (thrown) => thrown.options[0] });
const cells: number = client.state.board.cells;
client.send({ type: "no_such_command" });
"""
    tsc = [ROOT / "node_modules/.bin/tsc", "--strict", "--noEmit", "--module", "nodenext"]
    [error] = check("typed.ts", source, *tsc)
    assert error.startswith("typed.ts(4,")

    source = (PACKAGES / "player.py").read_text() + "join('', '', offline_seconds='long')\n"
    mypy = [sys.executable, "-m", "mypy", "--strict", "--python-executable", PACKAGES / "venv/bin/python"]
    [error] = check("typed.py", source, *mypy)
    assert "offline_seconds" in error
