import { BlockList, isIP, isIPv6 } from "node:net";
import type { Address } from "../address.ts";
import { invalid, type Parameters, readParameters, unusedParameters } from "./parameters.ts";

/** One way to reach the server. `address` is what is dialled, and `host` is the name that its certificate must have. */
export type Route = { host: string; address: string; port: number; tls: boolean };

/**
 * A database, and how to connect to it. `name` has no password, and can be shown. `servers` has each host's routes, in
 * the order in which they are tried.
 */
export type Target = { name: string; parameters: Parameters; servers: Route[][] };

/** Whether each attempt of a mode uses TLS. Every other mode makes one attempt, with TLS. */
const attempts: Record<string, boolean[]> = { disable: [false], allow: [false, true], prefer: [true, false] };

const isSocket = (address: string): boolean => address.startsWith("/");

/** Works out how to connect, as libpq would. It warns of a remote server that is not verified, so call it once. */
export function targetOf(address: Address): Target {
  const unused = unusedParameters(address);
  const parameters = readParameters(address);
  const servers = serversOf(parameters);
  const target = { name: nameOf(parameters, servers), parameters, servers };
  const { sslmode } = parameters;
  if (sslmode !== "verify-full" && servers.flat().some(isRemote)) {
    process.emitWarning(
      `The identity of ${target.name} is not verified (sslmode=${sslmode}), so whoever is on the network between could read or change the store. Write sslmode=verify-full, with sslrootcert=<file> for a private authority.`,
      { code: "BELAY_UNVERIFIED_STORE" },
    );
  }
  if (unused.length > 0) process.emitWarning(`In the store's URL, these have no effect: ${unused.join(", ")}.`);
  return target;
}

/** A URL of what is connected to, whether that was named in the URL's own parts, its parameters or a PG* variable. */
function nameOf({ user, host, hostaddr, port, dbname }: Parameters, servers: Route[][]): string {
  const places = servers
    .flatMap((routes) => routes.slice(0, 1))
    .map((route) => {
      const name = isIPv6(route.host) ? `[${route.host}]` : encodeURIComponent(route.host);
      return port ? `${name}:${route.port}` : name;
    });
  const login = user ? `${encodeURIComponent(user)}@` : "";
  const path = dbname ? `/${encodeURIComponent(dbname)}` : "";
  return `postgres://${login}${places.join()}${path}${host && hostaddr ? `?hostaddr=${hostaddr}` : ""}`;
}

function serversOf({ host, hostaddr, port, sslmode }: Parameters): Route[][] {
  const [hosts = [], addresses = [], ports = []] = [host, hostaddr, port].map((list) => list?.split(","));
  const count = hosts.length || addresses.length || 1;
  if ((hostaddr && addresses.length !== count) || (ports.length > 1 && ports.length !== count))
    throw invalid("The store's hosts do not match its ports or its hostaddr. Give one for each host.");
  if (addresses.some((one) => one && !isIP(one))) throw invalid(`hostaddr is "${hostaddr}". Give an IP address.`);
  return Array.from({ length: count }, (_, at) => {
    const address = addresses[at] || hosts[at] || "localhost";
    const number = Number(ports[ports.length > 1 ? at : 0] || 5432);
    if (number < 1 || number > 65_535) throw invalid(`The store's port is ${number}. Give one from 1 to 65535.`);
    // PostgreSQL has no TLS on a Unix socket, so libpq does not apply sslmode there.
    const tries = isSocket(address) ? [false] : (attempts[sslmode] ?? [true]);
    return tries.map((tls) => ({ host: hosts[at] || address, address, port: number, tls }));
  });
}

function isRemote({ address }: Route): boolean {
  const loopback = new BlockList();
  loopback.addSubnet("127.0.0.0", 8);
  loopback.addAddress("::1", "ipv6");
  const isLoopback = /^localhost\.?$/i.test(address) || loopback.check(address, isIPv6(address) ? "ipv6" : "ipv4");
  return !isLoopback && !isSocket(address);
}
