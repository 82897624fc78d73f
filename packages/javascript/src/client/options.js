/** @import * as Wire from "../wire.js" */

/**
 * `roll`, `choose` and `answer` may give a promise, as when they wait for a person.
 * @typedef {object} Options
 * @property {(state: Wire.State) => unknown} [roll] Called before each of your throws, which waits for it.
 * @property {(thrown: Wire.Thrown, state: Wire.State) => number | Promise<number>} [choose] Gives one of
 *   `thrown.options`. By default, the largest.
 * @property {(asked: Wire.Asked, state: Wire.State) => number | Promise<number>} [answer] Gives an index into
 *   `asked.options`. By default 0, which is a guess.
 * @property {(message: Wire.ServerMessage, state: Wire.State) => unknown} [onMessage] Hears all that the server says,
 *   with the state of the room, tournament or table that said it, which it must not change. It is not waited for.
 * @property {(receipt: Wire.Receipt) => void} [onReceipt] Gets the file for `ladders verify --receipt`, before each
 *   secret, link, choice or resignation that it notes is sent.
 * @property {import("../storage.js").Storage} [storage] One for each player. By default, memory.
 * @property {number} [offlineSeconds] How long to keep trying a server that has gone away. By default 300.
 */

export {};
