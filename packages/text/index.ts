export * from "./bytes.js";
export * from "./cache.js";
export * from "./errors.js";
