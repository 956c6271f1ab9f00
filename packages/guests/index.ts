export type { GoRequest, GoTask } from "./go/request.js";
export { type GuestOptions, runGuest } from "./host/run.js";
export { runWasiCommand } from "./wasi/command.js";
export type { FormatName } from "./yq/formats/settings.js";
export type { YqRequest } from "./yq/guest.js";
