declare module "readable-stream-3" {
  export { PassThrough, Writable } from "node:stream";
}
