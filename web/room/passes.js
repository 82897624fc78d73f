// The tokens that let this device back into its rooms.
import { drawSecret } from "../fair/bytes.js";
import { forget, keep, recall, recallAll } from "../page/storage.js";

/** A `caller` has asked for a seat and not yet been answered.
 * @typedef {{room: string, token: string, role: "member" | "spectator" | "caller", odds?: boolean, at: number}} Pass */

/** In a code, case, spaces and dashes do not matter.
 * @param {string} code */
export const plainCode = (code) => code.replace(/%20|[\s-]/g, "").toUpperCase();

/** @param {string} room @returns {Pass | undefined} */
export const findPass = (room) => recall(`pass:${plainCode(room)}`);

/** @param {Omit<Pass, "at">} pass */
export const keepPass = (pass) => keep(`pass:${plainCode(pass.room)}`, { ...pass, at: Date.now() });

/** @param {string} room */
export const forgetPass = (room) => forget(`pass:${plainCode(room)}`);

/** Newest first.
 * @returns {Pass[]} */
export const allPasses = () => recallAll("pass:").sort((one, other) => other.at - one.at);

/** The token is stored before it is sent, so that a lost `welcome` leaves no ghost.
 * @param {string} room */
export function tokenFor(room) {
  const pass = findPass(room) ?? { room, token: drawSecret(), role: "caller" };
  keepPass(pass);
  return pass.token;
}
