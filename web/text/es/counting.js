// Model-translated from ../en/counting.js. docs/languages.md says how to correct it.
export default {
  "counting.tap": "Toca el {cell}",
};
