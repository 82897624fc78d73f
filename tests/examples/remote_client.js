// A client on the installed package. It sends each line of its input, and prints what it hears.
import { once } from "node:events";
import { createInterface } from "node:readline";
import { connect } from "ladders-client";
import { fileStorage } from "ladders-client/file-storage";

const say = (message) => console.log(JSON.stringify(message));
const [server, command, late] = process.argv.slice(2);
const answer = (asked) => asked.options.indexOf("yes");
// What a program does to its arguments must not reach the client's own state.
const choose = ({ options }, state) => {
  state.positions.fill(0);
  return Math.max(...options.splice(0));
};
const options = { storage: fileStorage("saved"), answer, choose, onMessage: async (message) => say(message) };
const client = await connect(server, JSON.parse(command), options);

const input = createInterface(process.stdin).on("line", (line) => {
  const sent = JSON.parse(line);
  if (sent) client.send(sent);
  say({ type: "obeyed", state: client.state });
});
if (late) await once(input, "line");
for await (const { fairShuffle, signed, record } of client.games())
  say({ type: "result", fair: fairShuffle, signed, record: JSON.parse(record) });
say({ type: "done" });
