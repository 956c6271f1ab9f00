export { type BinaryFloat, nearestLongDouble, parseLongDouble } from "./binary-float.js";
export { formatInteger, formatString } from "./fields.js";
export { formatFloat } from "./float.js";
export * from "./format.js";
export * from "./shell-printf.js";
