"""A member's side of "Fair dice" and "Links" in the specification, and its notes of what it was shown."""

import secrets
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256

from .errors import ClosedError
from .state import pick
from .storage import Storage
from .verifier.dice import canonical_hash
from .verifier.reading import Json, require
from .verifier.rules import default_max_throws, read_board, read_rules

LINKS = 10_000
PLAYED = ("turn", "seat", "dice", "from", "to", "by", "link", "right")
SHUFFLE = ("game", "attempt", "server_commitment", "first")


@lru_cache(maxsize=4)
def _chain(last: str) -> list[bytes]:
    links = [bytes.fromhex(last)]
    for _ in range(LINKS):
        links.append(sha256(links[-1]).digest())
    return links[::-1]


@dataclass
class Shown:
    """What one game looked like while it was played. Unlike a receipt, this does not outlive the program."""

    header: Json
    receipt: Json | None = None
    throws: list[Json] = field(default_factory=list)
    """Each move, and each open throw for which a choice was made."""
    positions: list[tuple[int, list[int]]] = field(default_factory=list)
    """The turn and the cells of each snapshot."""
    moves: list[Json] = field(default_factory=list)
    """Those that came as events, as a record has them."""
    secrets: list[str | None] = field(default_factory=list)
    end: Json = field(default_factory=dict)
    lost_starts: int = 0


class ObservedGame:
    """Stores each secret, link, choice and resignation, and only then gives the command that sends it."""

    def __init__(self, storage: Storage, on_receipt: Callable[[Json], object] | None) -> None:
        self.shown: Shown | None = None
        self._storage = storage
        self._on_receipt = on_receipt
        self._receipts: list[Json] = storage.values.setdefault("receipts", [])
        """Those that no record has been found to match yet."""

    def shuffle(self, state: Json, member: str | None) -> Json | None:
        """The `commit` or the `reveal` that is due. Asking again gives the same one."""
        seats = [seat for seat, player in enumerate(state["players"]) if player["member"] == member]
        if not seats:
            return None
        if state["header"]:
            return self._reveal(state["header"], seats)
        attempt, pledge = pick(state, "game", "attempt"), self._storage.values.get("pledge")
        if not pledge or pick(pledge["table"], "game", "attempt") != attempt or "revealed_for" in pledge:
            last = secrets.token_hex(32)
            secret = _chain(last)[0] if "choice" in state["rules"] else bytes.fromhex(last)
            pledge = {"last": last, "secret": secret.hex(), "commitment": sha256(secret).hexdigest()}
            self._storage.values["pledge"] = pledge | {"table": _expected_header(state)}
            self._storage.save()
        return {"type": "commit", **attempt, "commitment": pledge["commitment"]}

    def _reveal(self, header: Json, seats: list[int]) -> Json | None:
        pledge = self._storage.values.get("pledge")
        if not pledge or pledge["commitment"] not in header["commitments"]:
            return None
        for key, value in pledge["table"].items():
            require(header.get(key) == value, f"the header's {key} is not what the server showed")
        digest = canonical_hash(header).hex()
        if "revealed_for" not in pledge:
            pledge["revealed_for"] = digest
            # The seat that holds the commitment is this client's, whatever the server says.
            own = sorted({header["commitments"].index(pledge["commitment"]), *seats})
            receipt = {
                "receipt": digest,
                "game": header["game"],
                "commitment": pledge["commitment"],
                "seats": own,
            }
            self._receipts.append(receipt)
            self._save(receipt)
        require(pledge["revealed_for"] == digest, "the server sealed two headers for one secret")
        return {"type": "reveal", **pick(header, "game", "attempt"), "secret": pledge["secret"]}

    def observe(self, message: Json, state: Json, member: str | None) -> None:
        """Call with each message, once it has changed `state`."""
        if state["phase"] not in ("playing", "finished") or ("seq" not in message):
            return
        if not self.shown or self.shown.header["game"] != state["game"]:
            self.shown = self._begin(message, state, member)
        shown = self.shown
        require(state["header"] == shown.header, "the server changed the header during the game")
        if shown.end:
            return
        if message["type"] == "moved":
            is_imposed = "by" in message and message.get("auto")
            shown.moves.append(pick(message, *PLAYED) | ({"auto": True} if is_imposed else {}))
        if message["type"] in ("moved", "welcome") and state["last_move"]:
            shown.throws.append(pick(state["last_move"], *PLAYED))
            if message["type"] == "welcome":
                shown.positions.append((state["last_move"]["turn"], state["positions"]))
        if state["outcome"]:
            shown.end = state["outcome"] | {"resignations": list(state["resignations"])}
            shown.end["throws"] = state["last_move"]["turn"] if state["last_move"] else 0

    def _begin(self, message: Json, state: Json, member: str | None) -> Shown:
        header, pledge = state["header"], self._storage.values.get("pledge", {})
        digest = canonical_hash(header).hex()
        if "revealed_for" in pledge and pick(pledge["table"], "game", "attempt") == pick(
            header, "game", "attempt"
        ):
            require(pledge["revealed_for"] == digest, "the server started another game than it had sealed")
        receipt = next((one for one in self._receipts if one["receipt"] == digest), None)
        seats = [seat for seat, holder in enumerate(state["members"]) if holder == member]
        if not receipt and seats and message["type"] == "started":  # Left out of the shuffle.
            self._receipts.append(receipt := {"receipt": digest, "game": header["game"], "seats": seats})
            self._save(receipt)
        # Counted from this client's own receipts, whatever `attempt` says. Each is reported once.
        ended = self.shown.receipt if self.shown and self.shown.end else None
        lost = [one for one in self._receipts if one not in (receipt, ended)]
        self._storage.values.setdefault("unfinished", []).extend(lost)
        self._receipts[:] = [receipt] if receipt else []
        return Shown(header, receipt, secrets=state["secrets"], lost_starts=len(lost))

    def forget(self, receipt: Json | None) -> None:
        """Call once the record has matched it."""
        if receipt in self._receipts:
            self._receipts.remove(receipt)
            self._storage.save()

    def link(self, state: Json) -> Json:
        """The fields that the next `roll` needs. The server is never asked which link is due."""
        header, turn, seat = state["header"], state["next"]["turn"], state["next"]["seat"]
        if "choice" not in header["rules"] or not header["commitments"][seat]:
            return {}
        pledge, receipt = self._storage.values.get("pledge", {}), self.shown and self.shown.receipt
        if not receipt or pledge.get("revealed_for") != receipt["receipt"]:
            raise ClosedError("this seat's hash chain is in another folder")
        chain, sent = _chain(pledge["last"]), receipt.get("links", [])
        seen = next((one for one in state.get("links", []) if one["seat"] == seat), None)
        not_due = f"the server asks for turn {turn!r}, which cannot be due"
        require(header["commitments"].index(pledge["commitment"]) == seat, not_due)
        if sent[-1:] == [turn] and (seen or {}).get("turn") != turn:
            return {"link": chain[len(sent)].hex()}
        used = {"seat": seat, "turn": sent[-1], "link": chain[len(sent)].hex()} if sent else None
        require((seen and pick(seen, "seat", "turn", "link")) == used and len(sent) < LINKS, not_due)
        # Whoever has the link before an earlier turn is shown can choose in that turn with foresight.
        require(
            turn == (state["last_move"] or {"turn": 0})["turn"] + 1 and turn > max(sent, default=0), not_due
        )
        receipt["links"] = [*sent, turn]
        self._save(receipt)
        return {"link": chain[len(sent) + 1].hex()}

    def choice(self, thrown: Json, by: int) -> int:
        """A throw only ever gets its first choice: with two, the server could pick."""
        if not self.shown or not (receipt := self.shown.receipt):
            return by
        throw = pick(thrown, "turn", "seat")
        for earlier in receipt.setdefault("choices", []):
            if pick(earlier, "turn", "seat") == throw:
                return int(earlier["by"])
        self.shown.throws.append(pick(thrown, "turn", "seat", "dice"))
        receipt["choices"].append(throw | {"by": by})
        self._save(receipt)
        return by

    def will_send(self, command: Json) -> None:
        """Call before any command of the program's own."""
        if command["type"] not in ("resign", "leave"):
            return
        for receipt in self._receipts:
            if command.get("game", receipt["game"]) == receipt["game"]:
                meant = (seat for seat in receipt["seats"] if command.get("seat", seat) == seat)
                receipt["resigned"] = sorted({*receipt.get("resigned", []), *meant})
                self._save(receipt)

    def _save(self, receipt: Json) -> None:
        self._storage.save()
        if self._on_receipt:
            self._on_receipt(deepcopy(receipt))


def _expected_header(state: Json) -> Json:
    names = [player["name"] for player in state["players"]]
    cap = default_max_throws(read_board(state["board"]), read_rules(state["rules"]), len(names))
    rules = {"max_throws": cap, **state["rules"]}
    return pick(state, *SHUFFLE, "board") | {"version": 1, "players": names, "rules": rules}
