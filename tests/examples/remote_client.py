"""A client on the installed package. It sends each line of its input, and prints what it hears."""

import asyncio
import json
import sys

from ladders_client import connect


def say(message):
    print(json.dumps(message), flush=True)


async def main(server, command, late=None):
    obeyed = asyncio.Event()

    async def obey():
        while line := await asyncio.to_thread(sys.stdin.readline):
            if sent := json.loads(line):
                client.send(sent)
            say({"type": "obeyed", "state": client.state})
            obeyed.set()

    def answer(asked, state):
        return asked["options"].index("yes")

    async def hear(message, state):
        say(message)

    options = {"folder": "saved", "answer": answer, "on_message": hear}
    async with connect(server, json.loads(command), **options) as client:
        obeying = asyncio.create_task(obey())
        if late:
            await obeyed.wait()
        async for result in client.games():
            record = json.loads(result.record)
            say({"type": "result", "fair": result.fair_shuffle, "signed": result.signed, "record": record})
        say({"type": "done"})
        await obeying


asyncio.run(main(*sys.argv[1:]))
