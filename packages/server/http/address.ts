import { once } from "node:events";
import { type AddressInfo, isIPv4, type Server } from "node:net";
import { messageOf, SetupError } from "../errors.js";

export const LOOPBACK = "127.0.0.1";

export interface Address {
  readonly host: string;
  readonly port: number;
}

/** Judges by spelling alone: what any other name resolves to can change. */
export function isLoopback(host: string): boolean {
  const bare = host.toLowerCase().replace(/^\[(.*)\]$|^::ffff:(.*)$/, "$1$2");
  return bare === "localhost" || bare === "::1" || (isIPv4(bare) && bare.startsWith("127."));
}

/** Reads HOST:PORT, [IPV6]:PORT, :PORT or PORT. Without a host it is the loopback. */
export function parseAddress(text: string): Address {
  const [, bracketed, plain, port] = /^(?:(?:\[([\da-f:.]+)\]|([\w.-]*)):)?(\d{1,5})$/i.exec(text) ?? [];
  if (port === undefined || Number(port) > 65535)
    throw new SetupError(`an address is HOST:PORT, such as ${LOOPBACK}:8080, not "${text}"`);
  return { host: bracketed ?? (plain || LOOPBACK), port: Number(port) };
}

export function formatAddress({ host, port }: Address): string {
  return `${host.includes(":") ? `[${host}]` : host}:${port}`;
}

export function checkExposure(host: string, apiKey: string | undefined): void {
  if (apiKey !== undefined && !/^[\x21-\x7e]+$/.test(apiKey))
    throw new SetupError("the API key must be printable ASCII without spaces, and not empty");
  if (apiKey === undefined && !isLoopback(host))
    throw new SetupError(`will not listen on ${host} without --api-key, since anyone who reaches it could run scripts`);
}

/** Listens, unless that would expose a server without a key. Gives the address with the port that it got. */
export async function bind(server: Server, address: Address, apiKey: string | undefined): Promise<Address> {
  checkExposure(address.host, apiKey);
  try {
    await once(server.listen({ ...address, backlog: 4096 }), "listening");
  } catch (error) {
    const reason = messageOf(error).replace(/^listen \w+: | \S+:\d+$/g, "");
    throw new SetupError(`cannot listen on ${formatAddress(address)}: ${reason}`);
  }
  return { host: address.host, port: (server.address() as AddressInfo).port };
}
