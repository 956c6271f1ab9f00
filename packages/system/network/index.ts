// Imported by this path, and only by what uses the network, so that start-up does not pay for it.
export type { Connection, Endpoint } from "./connection.js";
export { NetworkError, type NetworkFailure } from "./errors.js";
export { connect, type Destination, type Listener, listen, receiveFrom } from "./gate.js";
export { type HttpRequest, sendRequest } from "./http.js";
export type { Timeouts } from "./lease.js";
export * from "./redirects.js";
export { type Header, type HttpResponse, headerValues } from "./response.js";
export { LISTEN_ADDRESS, type TlsOptions } from "./sockets.js";
export * from "./urls.js";
