// The protection alone, for a server that needs no sessions.
export { SetupError } from "../errors.js";
export { type Address, isLoopback, parseAddress } from "./address.js";
export { type Handler, type Listener, type ListenOptions, listen } from "./listen.js";
export { type Protection, protect, type RouteRules } from "./protect.js";
export { DEFAULT_REQUESTS_PER_MINUTE } from "./rate.js";
