// Bun's built-in publish/subscribe: one topic a room, and one `publish` an event.

import { Table } from "./table.js";

/** @type {Map<string, Table>} */
const tables = new Map();

/** @returns {string} the new room's code */
function createRoom() {
  const room = `room${tables.size}`;
  tables.set(room, new Table(room, (event) => server.publish(room, event)));
  return room;
}

const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch(request, server) {
    const data = { table: undefined, seat: undefined };
    if (!server.upgrade(request, { data })) return new Response("WebSockets only", { status: 400 });
  },
  websocket: {
    message(socket, text) {
      const command = JSON.parse(text);
      if (command.type === "leave") return socket.close();
      if (socket.data.table) return socket.data.table.obey(socket.data.seat, command);
      const room = command.type === "create" ? createRoom() : command.room;
      const table = tables.get(room);
      if (!table) return socket.close(1008, "no such room");
      const { seat, welcome } = table.admit(command.type !== "watch");
      Object.assign(socket.data, { table, seat });
      socket.send(welcome);
      socket.subscribe(room);
    },
  },
});

console.log(`Listening on http://127.0.0.1:${server.port}`);
