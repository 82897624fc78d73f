"""A room or a tournament as everyone in it sees it: "State" and "Events" in the specification."""

from .verifier.reading import Json

OPEN_THROW = ("thrown", "asked")
MOVE = ("turn", "seat", "dice", "from", "to", "steps", "by", "link", "right", "option", "right_options")
SETTINGS_LEFT_OUT = ("one_seat_each", "question_count", "bot_accuracy")


def pick(source: Json, *keys: str) -> Json:
    return {key: source[key] for key in keys if key in source}


def apply(state: Json, event: Json) -> None:
    """Changes `state` in place. An event of a later version changes nothing."""
    fields = {key: value for key, value in event.items() if key not in ("type", "seq")}
    _apply_to_members(state, event["type"], fields)
    (_apply_to_tournament if "tournament" in state else _apply_to_game)(state, event["type"], fields)


def _drop(state: Json, *keys: str) -> None:
    for key in keys:
        state.pop(key, None)


def _set_list(state: Json, key: str, items: list[Json]) -> None:
    """For a key that is absent while its list is empty."""
    state[key] = items
    if not items:
        del state[key]


def _new_player(event: Json) -> Json:
    return {"bot": False, "auto": False, "wins": 0, "gone": False} | pick(
        event, "member", "name", "bot", "strength"
    )


def _apply_to_members(state: Json, kind: str, event: Json) -> None:
    seatless = state.get("seatless", [])
    others = [one for one in seatless if one["member"] != event.get("member")]
    match kind:
        case "joined" if event["seat"] is None:
            state["seatless"] = [*others, pick(event, "member", "name")]
        case "joined":
            state["players"].append(_new_player(event))
            _set_list(state, "seatless", [one for one in seatless if one != pick(event, "member", "name")])
        case "left":
            state["players"] = event["players"]
            state["rematch"] = [member for member in state["rematch"] if member != event["member"]]
            _set_list(state, "seatless", others)
        case "withdrew":
            _set_list(state, "seatless", others)
        case "seats":
            state["players"] = event["players"]
        case "settings":
            if pick(state, "board", "rules") != pick(event, "board", "rules"):
                state["rematch"] = []
            _drop(state, *SETTINGS_LEFT_OUT)
            state |= event
        case "host":
            state["host"] = event["member"]
        case "muted":
            state["muted"] = [who for who in state["muted"] if who != event["who"]] + [event["who"]] * event[
                "muted"
            ]
        case "paused":
            state["paused"] = event["paused"]
        case "rematch":
            state["rematch"].append(event["member"])


def _apply_to_game(state: Json, kind: str, event: Json) -> None:
    match kind:
        case "shuffling":
            _drop(state, "links", *OPEN_THROW)
            state |= dict.fromkeys(("header", "last_move", "next", "outcome"))
            state |= {
                key: [] for key in ("secrets", "members", "positions", "ranking", "resignations", "rematch")
            }
            state |= pick(event, "game", "attempt", "server_commitment", "first")
            state |= {"phase": "shuffling", "paused": False}
        case "sealed":
            state["header"] = event["header"]
        case "voided":
            state |= {"header": None, "server_commitment": None}
            if event["lobby"]:
                state |= {"phase": "lobby", "game": None}
        case "started":
            state |= pick(event, "game", "header", "secrets", "members", "next") | {"phase": "playing"}
            state["positions"] = [event["header"]["rules"].get("start", 0)] * len(event["members"])
        case "thrown" | "asked":
            state[kind] = event
        case "answered":
            state["asked"].setdefault("answered", []).append(event["seat"])
        case "moved":
            _apply_move(state, event)
        case "resigned":
            state["resignations"].append(pick(event, "seat", "before_turn", "reason"))
            if event["next"] is None or event["seat"] == (state["next"] or {}).get("seat"):
                _drop(state, *OPEN_THROW)
            state["next"] = event["next"]
        case "finished":
            _drop(state, *OPEN_THROW)
            state |= {"phase": "finished", "next": None, "paused": False}
            state["outcome"] = pick(event, "game", "ending", "ranking", "winner", "seed")
            if event["winner"] is not None:
                state["players"][event["winner"]]["wins"] += 1


def _positions_after(positions: list[int], move: Json) -> list[int]:
    bumped = {step["seat"]: step["to"] for step in move.get("steps", []) if step["kind"] == "bumped"}
    return [(bumped | {move["seat"]: move["to"]}).get(seat, cell) for seat, cell in enumerate(positions)]


def _apply_move(state: Json, move: Json) -> None:
    _drop(state, *OPEN_THROW)
    state |= {"last_move": pick(move, *MOVE), "next": move["next"]}
    state["positions"] = _positions_after(state["positions"], move)
    if any(step["kind"] == "finished" for step in move["steps"]):
        state["ranking"].append(move["seat"])
    if "link" in move:
        links = {one["seat"]: one for one in state.get("links", [])}
        state["links"] = list((links | {move["seat"]: pick(move, "seat", "turn", "link")}).values())


def _apply_to_tournament(state: Json, kind: str, event: Json) -> None:
    tournament = state["tournament"]
    players = {one["member"]: one for one in state["players"]}
    match kind:
        case "entered" if event["member"] not in players:
            state["players"].append(_new_player(event))
        case "entered":
            player = players[event["member"]]
            is_renamed = player["name"] != event["name"] and state["phase"] != "lobby"
            if is_renamed and event["member"] not in tournament.get("renamed", []):
                tournament.setdefault("renamed", []).append(event["member"])
            player |= {"name": event["name"], "gone": False}
        case "withdrew" if event["member"] in players and state["phase"] == "lobby":
            state["players"].remove(players[event["member"]])
        case "withdrew" if event["member"] in players:
            players[event["member"]]["gone"] = True
            if "reason" in event:
                tournament.setdefault("removed", []).append(pick(event, "member", "reason"))
        case "round_dealt":
            tournament["dealt"].append(pick(event, "byes", "tables"))
            for member in event["byes"]:
                players[member]["wins"] += 1
            state["phase"] = "playing" if event["tables"] else "between"
        case "tables_ready":
            tournament["dealt"][event["round"] - 1]["ready"] = True
        case "tables_stopped":
            for number in event["tables"]:
                tournament["dealt"][event["round"] - 1]["tables"][number]["stopped"] = event["reason"]
        case "table_ended":
            tables = tournament["dealt"][event["round"] - 1]["tables"]
            tables[event["table"]] |= pick(event, "game", "winner") | {"ended": True}
            if event["winner"] is not None:
                players[event["winner"]]["wins"] += 1
            if all(table.get("ended") for table in tables):
                state |= {"phase": "between", "paused": False}
        case "tournament_settings":
            tournament |= event
        case "tournament_finished":
            state["phase"] = "finished"
