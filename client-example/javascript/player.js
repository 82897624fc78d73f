// Plays one game of Ladders, or a whole tournament, and verifies it. Each event is printed as a line of JSON.
import { writeFileSync } from "node:fs";
import { join, LaddersError } from "ladders-client";

const [invite, name] = process.argv.slice(2);
if (!name) {
  console.error("usage: node player.js http://HOST:PORT/r/ROOM NAME");
  process.exit(2);
}

try {
  const client = await join(invite, name, {
    // The strategy, in a game with choices: the larger die, or forwards.
    choose: (thrown) => Math.max(...thrown.options),
    onMessage: (message) => "seq" in message && message.type !== "welcome" && console.log(JSON.stringify(message)),
    onReceipt: (receipt) => writeFileSync(`receipt-${receipt.receipt.slice(0, 8)}.json`, JSON.stringify(receipt)),
  });
  for await (const { fairShuffle, warnings } of client.games()) {
    console.error(`Verified: ${fairShuffle ? "the shuffle was fair" : "consistent, no more"}.`, ...warnings);
    if (!client.isTournament) break;
  }
} catch (error) {
  if (!(error instanceof LaddersError)) throw error;
  console.error(error.message);
  process.exitCode = error.code === "wrong" ? 1 : 2;
}
