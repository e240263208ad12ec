import { isIP } from "node:net";
import type { IPv4, IPv6 } from "ipaddr.js";

/** Without a `port`, it covers every port. */
export type Allowance = { port?: number } & (
  | { type: "name"; name: string }
  | { type: "range"; address: string; bits: number }
);

/** `host` is as in the URL, and `address` is one IP address that it stands for. */
export type Destination = { host: string; port: number; address: string };
export type AddressRule = (destination: Destination) => boolean;

/** A URL's host without the brackets of an IPv6 address. The URL parser has already put odd IP spellings right. */
export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, "");
const withoutRootDot = (name: string): string => name.replace(/\.$/, "");

/** Reads a host name, an IP address, either with a port, or a CIDR range. Undefined for anything else. */
export function parseAllowance(entry: string): Allowance | undefined {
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
  // "8080" and "10.1" are addresses to a URL parser, but hardly to whoever wrote them.
  if (isIP(host) === 4 && host !== written) return undefined;
  return { type: "range", address: host, bits: isIP(host) === 4 ? 32 : 128, port };
}

/** The rule is pure. It admits public addresses and what `allow` names, and nothing that it cannot read. */
export async function loadAddressRule(allow: readonly Allowance[]): Promise<AddressRule> {
  const { default: ipaddr } = await import("ipaddr.js");
  const within = (ip: IPv4 | IPv6, address: string, bits: number): boolean => {
    const range = ipaddr.parse(address);
    return ip.kind() === range.kind() && ip.match(range, bits);
  };
  const isPublic = (ip: IPv4 | IPv6): boolean => {
    // Azure serves its platform endpoint from a public range.
    if (ip.kind() === "ipv4") return ip.range() === "unicast" && !within(ip, "168.63.129.16", 32);
    // On an IPv6-only network, NAT64 is the way to every IPv4 site.
    if (within(ip, "64:ff9b::", 96)) return isPublic(ipaddr.fromByteArray(ip.toByteArray().slice(12)));
    return ip.range() === "unicast" && within(ip, "2000::", 3);
  };
  return ({ host, port, address }) => {
    if (!isIP(address) || !ipaddr.isValid(address)) return false;
    const ip = ipaddr.process(address);
    const covers = (entry: Allowance): boolean =>
      (entry.port ?? port) === port &&
      (entry.type === "name" ? entry.name === withoutRootDot(host) : within(ip, entry.address, entry.bits));
    return isPublic(ip) || allow.some(covers);
  };
}
