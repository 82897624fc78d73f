/** The code points of zero in Arabic, Persian, Devanagari and Tamil digits. */
const ZEROS = [0x660, 0x6f0, 0x966, 0xbe6];

/** What was typed, with the digits and the comma of those keyboards as ASCII.
 * @param {string} typed */
export const withAsciiDigits = (typed) =>
  typed.replaceAll("،", ",").replace(/\p{Nd}/gu, (digit) => {
    const value = ZEROS.map((zero) => digit.charCodeAt(0) - zero).find((one) => one >= 0 && one <= 9);
    return String(value ?? digit);
  });
