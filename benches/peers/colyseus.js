// A Colyseus room on the default transport, entered through the matchmaker. Events are broadcast as
// raw bytes, so that they have the same size as the other servers' and no state is synchronised.

import { defineRoom, defineServer, Room } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Table } from "./table.js";

/** The one message type, both ways. */
const DATA = 0;

class LaddersRoom extends Room {
  /** There is no state to patch, so the room needs no timer for it. */
  patchRate = null;

  /** @returns {void} */
  onCreate() {
    this.table = new Table(this.roomId, (event) => this.broadcastBytes(DATA, Buffer.from(event)));
    this.onMessageBytes(DATA, (client, bytes) => {
      const command = JSON.parse(bytes.toString());
      if (command.type === "leave") client.leave();
      else this.table.obey(client.userData, command);
    });
  }

  /**
   * @param {import("@colyseus/core").Client} client
   * @param {{type: string}} options the command that asked for the seat
   * @returns {void}
   */
  onJoin(client, options) {
    const { seat, welcome } = this.table.admit(options.type !== "watch");
    client.userData = seat;
    client.sendBytes(DATA, Buffer.from(welcome));
  }
}

const transport = new WebSocketTransport();
const server = defineServer({ transport, greet: false, rooms: { ladders: defineRoom(LaddersRoom) } });
await server.listen(0, "127.0.0.1");
console.log(`Listening on http://127.0.0.1:${transport.server.address().port}`);
