"""What a client must remember of one room: its token, its secrets and its receipts."""

import json
import os
import re
from hashlib import sha256
from pathlib import Path

from .verifier.reading import Json


class Storage:
    """Without a folder, `values` last as long as the program."""

    def __init__(self, folder: str | Path | None, server: str, room: str) -> None:
        code = re.sub(r"[\s-]", "", room).upper()
        name = sha256(f"{server}/r/{code}".encode()).hexdigest()[:32]
        self._path = None if folder is None else Path(folder) / f"room-{name}.json"
        self.values: Json = json.loads(self._path.read_bytes()) if self._path and self._path.exists() else {}

    def save(self) -> None:
        """Returns once `values` are on disk, in a file that only this user can read."""
        if self._path is None:
            return
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        new = self._path.with_suffix(".new")
        with os.fdopen(os.open(new, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
            json.dump(self.values, file)
            file.flush()
            os.fsync(file.fileno())
        new.replace(self._path)
