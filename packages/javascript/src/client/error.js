export class LaddersError extends Error {
  name = "LaddersError";

  /** @param {string} code The code of the server's refusal, or one of these: `wrong` (the server or the record is not
   *   honest), `cannot_check`, `chain_lost`, `unreachable`, `closed`, `bad_invite`.
   * @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** The server's words are quoted, so that they cannot send control codes to a terminal.
 * @param {{code: string, message: string}} refusal */
export const refusedError = ({ code, message }) => new LaddersError(code, `Refused: ${JSON.stringify(message)}`);
