// The web's build holds this port for memfs anyway.
export { PassThrough, Writable } from "readable-stream-3";
