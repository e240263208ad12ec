import { BlockList, isIP } from "node:net";
import { BelayError } from "@agent/contracts";
import type { Env } from "../env.ts";

/**
 * The proxy for this address, from `HTTPS_PROXY`, `HTTP_PROXY`, `ALL_PROXY` and `NO_PROXY`. Throws if the proxy's
 * address cannot be used.
 */
export function proxyFor(url: URL, env: Env): URL | undefined {
  const scheme = url.protocol.slice(0, -1);
  const variable = [`${scheme}_proxy`, "all_proxy"]
    .flatMap((name) => [name, name.toUpperCase()])
    .find((name) => env[name]?.trim());
  const value = variable && env[variable]?.trim();
  if (!value || isExempt(url, env.no_proxy || env.NO_PROXY || "")) return undefined;

  const address = value.includes("://") ? value : `http://${value}`;
  const proxy = URL.canParse(address) ? new URL(address) : undefined;
  const isUsable = proxy && /^https?:$/.test(proxy.protocol) && !/%(?![\da-f]{2})/i.test(proxy.href);
  // A proxy on another machine could never reach a server on this one.
  if (isLoopback(url) && !(isUsable && isLoopback(proxy))) return undefined;
  if (isUsable) return proxy;
  const message = `${variable} must be an http(s) address, as in http://proxy.example:3128, with any password percent-encoded. Correct it, or add ${url.hostname} to NO_PROXY.`;
  throw new BelayError("invalid_config", message);
}

/**
 * Whether the `NO_PROXY` list covers this address. As in curl, a name covers its subdomains, and an entry may be an IP
 * range or have a port.
 */
function isExempt(url: URL, list: string): boolean {
  const host = bare(url.hostname);
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  return list
    .toLowerCase()
    .split(/[\s,;]+/)
    .some((entry) => {
      if (entry === "*") return true;
      if (/\/\d+$/.test(entry)) return isInRange(host, entry);
      const [, name = entry, only = port] = (isIP(entry) === 0 && /^(.+):(\d+)$/.exec(entry)) || [];
      const domain = bare(name).replace(/^\*?\./, "");
      return only === port && domain !== "" && (host === domain || (isIP(host) === 0 && host.endsWith(`.${domain}`)));
    });
}

function isInRange(host: string, range: string): boolean {
  const [network = "", bits] = range.split("/");
  const version = isIP(bare(network));
  if (version === 0 || version !== isIP(host) || Number(bits) > (version === 4 ? 32 : 128)) return false;
  const family = version === 4 ? "ipv4" : "ipv6";
  const ranges = new BlockList();
  ranges.addSubnet(bare(network), Number(bits), family);
  return ranges.check(host, family);
}

function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

function bare(host: string): string {
  return host.replace(/^\[|\]$|\.$/g, "");
}
