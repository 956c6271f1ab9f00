export {
  type BinaryFloat,
  bitLength,
  nearestLongDouble,
  parseLongDouble,
  roundQuotient,
  toDouble,
} from "./binary-float.js";
export { formatInteger, formatString } from "./fields.js";
export { formatFloat } from "./float.js";
export * from "./format.js";
export * from "./shell-printf.js";
