"""Watches one game, prints every message as it came, and saves the record."""

import json
import sys
from pathlib import Path
from urllib.request import urlopen

from websockets.sync.client import connect

server, _, room = sys.argv[1].rpartition("/r/")
with connect(server.replace("http", "ws", 1) + "/ws") as socket:
    socket.send(json.dumps({"type": "watch", "room": room}))
    for frame in socket:
        print(frame, flush=True)
        if (message := json.loads(frame))["type"] == "finished":
            with urlopen(f"{server}/api/games/{message['game']}") as response:
                Path("record.json").write_bytes(response.read())
            break
