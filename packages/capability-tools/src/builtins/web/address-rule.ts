import { isIP } from "node:net";
import type { IPv4, IPv6 } from "ipaddr.js";

/** One entry of `fetchUrl`'s `allow` option, parsed. Without a `port`, it covers every port. */
export type AllowEntry = { port?: number } & (
  | { type: "name"; name: string }
  | { type: "range"; address: string; bits: number }
);

/** Where a request would connect to. `host` is as in the URL, and `address` is one IP address that it resolves to. */
export type Destination = { host: string; port: number; address: string };
export type AddressRule = (destination: Destination) => boolean;

/**
 * A URL's host, without the brackets of an IPv6 address. The URL parser has already normalised spellings such as
 * `127.1`.
 */
export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, "");
const withoutRootDot = (name: string): string => name.replace(/\.$/, "");

/** Reads a host name, an IP address, either with a port, or a CIDR range. Undefined for anything else. */
export function parseAllowEntry(entry: string): AllowEntry | undefined {
  const [, address = entry, prefix] = /^(.+)\/(\d{1,3})$/.exec(entry) ?? [];
  if (isIP(address)) {
    const most = isIP(address) === 4 ? 32 : 128;
    const bits = Number(prefix ?? most);
    return bits <= most && !address.includes("%") ? { type: "range", address, bits } : undefined;
  }
  const [, written, digits] = /^(\[[\da-f:.]+\]|[\p{L}\p{N}_.-]+)(?::(\d{1,5}))?$/iu.exec(entry) ?? [];
  if (!written || !URL.canParse(`http://${entry}`)) return undefined;
  const host = hostOf(new URL(`http://${written}`));
  const port = digits === undefined ? undefined : Number(digits);
  if (!isIP(host)) return { type: "name", name: withoutRootDot(host), port };
  // A URL parser reads "8080" and "10.1" as IPv4 addresses, which their author is unlikely to have meant.
  if (isIP(host) === 4 && host !== written) return undefined;
  return { type: "range", address: host, bits: isIP(host) === 4 ? 32 : 128, port };
}

/**
 * Loads ipaddr.js, and returns a rule that admits public addresses and those that `allow` names. The rule does no I/O,
 * and refuses an address that it cannot parse.
 */
export async function loadAddressRule(allow: readonly AllowEntry[]): Promise<AddressRule> {
  const { default: ipaddr } = await import("ipaddr.js");
  const within = (ip: IPv4 | IPv6, address: string, bits: number): boolean => {
    const range = ipaddr.parse(address);
    return ip.kind() === range.kind() && ip.match(range, bits);
  };
  const isPublic = (ip: IPv4 | IPv6): boolean => {
    // Azure serves its platform endpoint from a public range.
    if (ip.kind() === "ipv4") return ip.range() === "unicast" && !within(ip, "168.63.129.16", 32);
    // An IPv6-only network reaches IPv4 sites through NAT64, so such an address is judged by the IPv4 address inside
    // it.
    if (within(ip, "64:ff9b::", 96)) return isPublic(ipaddr.fromByteArray(ip.toByteArray().slice(12)));
    return ip.range() === "unicast" && within(ip, "2000::", 3);
  };
  return ({ host, port, address }) => {
    if (!isIP(address) || !ipaddr.isValid(address)) return false;
    const ip = ipaddr.process(address);
    const covers = (entry: AllowEntry): boolean =>
      (entry.port ?? port) === port &&
      (entry.type === "name" ? entry.name === withoutRootDot(host) : within(ip, entry.address, entry.bits));
    return isPublic(ip) || allow.some(covers);
  };
}
