import { CommandError } from "../errors.js";

export type NetworkFailure =
  /** The shell's settings rule it out, or a cap is used up. Trying again cannot help. */
  | "denied"
  /** The request cannot be put into HTTP. */
  | "request"
  | "resolve"
  | "connect"
  | "timeout"
  | "handshake"
  | "certificate"
  | "transfer"
  /** The server closed without a reply. */
  | "empty"
  | "protocol"
  /** The server closed before the end of the body. */
  | "partial"
  | "encoding";

export class NetworkError extends CommandError {
  constructor(
    readonly kind: NetworkFailure,
    message: string,
  ) {
    super(message);
  }
}

export function denied(reason: string): NetworkError {
  return new NetworkError("denied", `network access denied: ${reason}`);
}

const REASONS = new Map([
  ["EACCES", "Permission denied"],
  ["EADDRINUSE", "Address already in use"],
  ["EADDRNOTAVAIL", "Cannot assign requested address"],
  ["ECONNREFUSED", "Connection refused"],
  ["ECONNRESET", "Connection reset by peer"],
  ["EHOSTUNREACH", "No route to host"],
  ["EMSGSIZE", "Message too long"],
  ["ENETUNREACH", "Network is unreachable"],
  ["EPIPE", "Broken pipe"],
  ["ETIMEDOUT", "Connection timed out"],
]);

/** Words one of Node's errors without its message, which may name the host's own addresses and paths. */
export function networkError(kind: NetworkFailure, error: unknown): NetworkError {
  if (error instanceof NetworkError) return error;
  const { code = "", reason } = error as { code?: string; reason?: string };
  return new NetworkError(kind, REASONS.get(code) ?? reason ?? (code || "Input/output error"));
}
