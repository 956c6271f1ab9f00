import { Exit } from "../wasm/module.js";
import type { Kernel } from "../worker/kernel.js";
import { Realm } from "./realm.js";
import type { JsRequest } from "./request.js";

let realm: Realm | undefined;

export function run(kernel: Kernel, request: JsRequest): number {
  realm ??= new Realm(kernel);
  try {
    realm.run(kernel, request.env, request);
  } catch (error) {
    if (error instanceof Exit) return error.status;
    throw error;
  }
  throw new Error("the runtime ended without a status");
}
