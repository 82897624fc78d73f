// The package's public interface. Nothing else in it can be imported, and anything else may change.
export { connect, join } from "./client/connect.js";
export { LaddersError } from "./client/error.js";
export { verify } from "./client/result.js";
export { webStorage } from "./client/web-storage.js";

/** @typedef {import("./client/client.js").Client} Client */
/** @typedef {import("./client/options.js").Options} Options */
/** @typedef {import("./client/result.js").Result} Result */
/** @typedef {import("./storage.js").Storage} Storage */
