"""Games with choices: the Python verifier against the vectors, and the players against a lying server."""

import json
import re
import threading
from contextlib import ExitStack, suppress
from hashlib import sha256

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect
from websockets.sync.server import serve

from hosts import Hosts
from ladders_client.verifier.choices import RecordedThrows, throw_key
from ladders_client.verifier.dice import canonical_hash, dice_key
from ladders_client.verifier.reading import CannotCheckError, WrongError
from ladders_client.verifier.replay import replay
from ladders_client.verifier.travel import options
from test_players import PLAYERS, VERIFIERS, finish, pytestmark, start_server  # noqa: F401
from test_verifier import each_case, run, start, vector

LANGUAGES = ["python", "node", "bare"]


@pytest.mark.parametrize("known", vector("choices.json")["games"], ids=["die", "direction"])
def test_the_known_answer(known):
    header, moves = known["header"], known["first_moves"]
    secrets = [secret and bytes.fromhex(secret) for secret in known["secrets"]]
    key = dice_key(canonical_hash(header), bytes.fromhex(known["seed"]), secrets)
    assert key.hex() == known["key"]
    game = start({**header, "players": len(header["players"])})
    played = replay(game, RecordedThrows(game, key, secrets, moves), [], len(moves))
    for move, (moved, _) in zip(moves, played, strict=True):
        key = throw_key(key, move["seat"], bytes.fromhex(move.get("link", "")))
        assert (key.hex(), options(game.rules, move["from"], move["dice"])) == (move["k"], move["options"])
        assert all(moved[field] == move[field] for field in ("turn", "seat", "dice", "by", "from", "to"))


@each_case("choice_rules.json")
def test_a_worked_game_is_played_as_written(case):
    game = start(case)
    for item in case["play"]:
        if "resign" in item:
            game.resign(item["resign"])
        else:
            offered = options(game.rules, item["from"], item["dice"])
            assert {**game.throw(item["dice"], item["by"]), "options": offered} == item
    end = game.positions, None if game.ending else game.seat, game.ending, game.ranking, game.winner
    assert end == tuple(case[key] for key in ("positions", "next", "ending", "ranking", "winner"))


@each_case("choice_refused.json")
def test_a_table_that_makes_no_game_is_refused(case):
    with pytest.raises(CannotCheckError if "unknown" in case["name"] else WrongError):
        start(case)


@each_case("choice_records.json")
def test_a_record_gets_its_verdict(case, tmp_path):
    arguments = []
    if isinstance(case.get("receipt"), dict):
        (tmp_path / "receipt.json").write_text(json.dumps(case["receipt"]))
        arguments = ["--receipt", tmp_path / "receipt.json"]
    status, said = run(case["record"].encode(), *arguments)
    assert status == {"valid": 0, "wrong": 1}.get(case["verdict"], 2), said
    if "turn" in case:
        assert f"turn {case['turn']}" in said
    if status == 0:
        assert said.count("Warning: you") + said.count("Warning: it says") == case.get("doubts", 0)
        assert "would have won" not in said or '"choice"' not in case["record"]


def play_through(language, folder, *, incoming=lambda message: [message], outgoing=lambda message: None):
    """Plays a bot on the real server, through a relay that may change what is said, or end it with None.

    Gives the player's exit status, and what it sent.
    """
    sent = []
    with ExitStack() as cleanup:
        hosts = Hosts(cleanup, folder)
        server = start_server(hosts, "--bot-delay-ms", "0")
        address = server.replace("http", "ws") + "/ws"
        host = cleanup.enter_context(connect(address, proxy=None, max_queue=None))
        rules = {"choice": "die", "dice": {"count": 2}, "max_throws": 16}
        host.send(json.dumps({"type": "create", "name": "Ana", "seat": False, "rules": rules}))
        room = json.loads(host.recv())["room"]
        host.send(json.dumps({"type": "add_bot"}))

        def relay(player):
            def downwards():
                with suppress(ConnectionClosed):
                    for message in map(json.loads, upstream):
                        if message["type"] == "welcome":
                            host.send(json.dumps({"type": "start"}))
                        for changed in incoming(message):
                            player.send(json.dumps(changed)) if changed else player.close(4002)

            with connect(address, proxy=None) as upstream, suppress(ConnectionClosed):
                threading.Thread(target=downwards, daemon=True).start()
                for frame in player:
                    sent.append(json.loads(frame))
                    outgoing(message := json.loads(frame))
                    upstream.send(json.dumps(message))

        def redirect_to_the_record(connection, request):
            if request.path == "/ws":
                return None
            response = connection.respond(307, "")
            response.headers["Location"] = server + request.path
            return response

        liar = cleanup.enter_context(serve(relay, "127.0.0.1", 0, process_request=redirect_to_the_record))
        threading.Thread(target=liar.serve_forever, daemon=True).start()
        invite = f"http://127.0.0.1:{liar.socket.getsockname()[1]}/r/{room}"
        player = hosts.start(language, *PLAYERS[language], invite, "Bo")
        player.stdout.read()
        if player.wait() == 0:
            [receipt] = hosts.folder(language).glob("receipt-*.json")
            link = f"{server}/g/{json.loads(receipt.read_text())['game']}"
            for verifier in VERIFIERS:
                finish(hosts.start(language, *verifier, link, "--receipt", receipt))
        return player.returncode, sent


def links_in(sent):
    return list(dict.fromkeys(message["link"] for message in sent if message["type"] == "roll"))


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_player_sends_its_links_in_order_and_its_receipt_holds(language, tmp_path):
    status, sent = play_through(language, tmp_path)
    chain = [next(message["secret"] for message in sent if message["type"] == "reveal"), *links_in(sent)]
    assert (status, len(chain) > 2) == (0, True)
    assert [sha256(bytes.fromhex(link)).hexdigest() for link in chain[1:]] == chain[:-1]


def ask_for_a_later_link(message):
    due = message.get("next") or {}
    return [{**message, "next": {**due, "turn": 500}} if due.get("seat") == 1 else message]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_player_gives_no_link_before_the_turns_between_are_shown(language, tmp_path):
    asked = []

    def skip_a_turn(message):
        if (message.get("next") or {}).get("seat") == 1:
            asked.append(message["next"])
        if "link" in message and "next" in message:
            return [{**message, "next": {**asked[0], "turn": message["turn"] + 2}}]
        return [message]

    status, sent = play_through(language, tmp_path, incoming=skip_a_turn)
    assert (status, len(links_in(sent))) == (1, 1)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_player_gives_no_later_link_than_is_due(language, tmp_path):
    status, sent = play_through(language, tmp_path, incoming=ask_for_a_later_link)
    assert (status, links_in(sent)) == (1, [])


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "change",
    [{"players": ["Cy", "Bo"]}, {"rules": {"max_throws": 5}}, {"server_commitment": "11" * 32}],
    ids=str,
)
def test_a_player_reveals_only_for_the_game_it_was_shown(language, change, tmp_path):
    def seal_another(message):
        return [{**message, "header": message["header"] | change} if message["type"] == "sealed" else message]

    status, sent = play_through(language, tmp_path, incoming=seal_another)
    assert (status, [one["type"] for one in sent if one["type"] in ("commit", "reveal")]) == (1, ["commit"])


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_player_reveals_a_secret_for_one_header_only(language, tmp_path):
    def seal_twice(message):
        if message["type"] != "started":
            return [message]
        header = message["header"] | {"public_key": "22" * 32}
        return [{"type": "sealed", "seq": message["seq"], "header": header}, None]

    _, sent = play_through(language, tmp_path, incoming=seal_twice)
    assert [one["type"] for one in sent].count("reveal") == 1


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_player_gives_no_fresh_link_for_a_turn_that_is_played_again(language, tmp_path):
    asked = []

    def ask_again(message):
        if (message.get("next") or {}).get("seat") == 1:
            asked.append(message["next"])
        return [{**message, "next": asked[0]} if "link" in message and "next" in message else message]

    status, sent = play_through(language, tmp_path, incoming=ask_again)
    assert (status, len(links_in(sent))) == (1, 1)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_player_reports_a_record_with_another_choice(language, tmp_path, capfd):
    offers = {}

    def note_offer(message):
        if message["type"] == "thrown":
            offers[message["turn"]] = message["options"]
        return [message]

    def take_the_other(message):
        if message["type"] == "choose":
            message["by"] = min(offers[message["turn"]])

    status, _ = play_through(language, tmp_path, incoming=note_offer, outgoing=take_the_other)
    assert status == 1
    assert re.search(" chose |own_choice", capfd.readouterr().err)
