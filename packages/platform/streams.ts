export { PassThrough, Writable } from "node:stream";
