import { BelayError, percentDecoded } from "@agent/contracts";

/** A parsed PostgreSQL URL. `given` holds every part of the URL under libpq's name for it, such as `host` or `dbname`. */
export type Address = { passwords: string[]; given: Map<string, string> };

// The URL class cannot read libpq's URLs, which may have several hosts, or a user and no host.
const urlParts = /^postgres(?:ql)?:\/\/(?:([^:/?#]*)(?::([^/?#]*))?@)?([^/?#@]*)(?:\/([^?#@]*))?(?:\?([^#]*))?$/i;
const hostParts = /^(?:\[([^\]]+)\]|([^:[\]]*))(?::(\d*))?$/;

/** The parameters whose value may hold a bare @. In any other, an @ suggests that it is the end of a password. */
const mayHoldAt = /^(user|password|application_name|options|ssl\w+)$/;

export function isPostgresAddress(address: string): boolean {
  return /^postgres(ql)?:\/\//i.test(address);
}

export function readAddress(url: string): Address {
  const address = parse(url);
  if (address) return address;
  throw new BelayError(
    "invalid_config",
    "The store's URL cannot be read. Write postgres://user:password@host:5432/database?name=value, with any / ? # or % in the password percent-encoded.",
  );
}

/**
 * Gives undefined if the text is not a URL, or if part of the password would be read as a path or a parameter, which
 * messages show.
 */
function parse(url: string): Address | undefined {
  const parts = urlParts.exec(url.trim());
  if (!parts) return undefined;
  const [, user = "", password = "", place = "", dbname = "", query = ""] = parts;
  const hosts = place.split(",").map((one) => hostParts.exec(one));
  if (hosts.includes(null)) return undefined;
  const host = hosts.map((one) => one?.[1] ?? one?.[2]).join();
  const port = hosts.map((one) => one?.[3]).join();

  const parameters: [string, string][] = [];
  for (const parameter of query.split("&").filter(Boolean)) {
    const [, name, value = ""] = /^([^=@]+)=(.*)$/s.exec(parameter) ?? [];
    if (name === undefined || (value.includes("@") && !mayHoldAt.test(name))) return undefined;
    // An empty sslmode is most likely a variable that was not set. It must not stand for the weak default.
    if (name === "sslmode" && value === "") return undefined;
    // To libpq a plus is a plus. But `options` cannot do without spaces, which many URL builders write as a plus.
    parameters.push([name, name === "options" && !/ |%20/.test(value) ? value.replaceAll("+", " ") : value]);
  }

  const filled = [...Object.entries({ user, password, host, port, dbname }), ...parameters].filter(
    ([, value]) => value !== "",
  );
  const given = new Map(filled.map(([name, value]) => [percentDecoded(name), percentDecoded(value)]));
  const inParameters = parameters.flatMap(([name, value]) =>
    /^(ssl)?password$/.test(name) ? [...new Set([value, percentDecoded(value)])] : [],
  );
  return {
    passwords: [password, percentDecoded(password), ...inParameters].filter((one) => one !== ""),
    given,
  };
}

/** The URL as it may be shown, even if it cannot be parsed. */
export function withoutPostgresPassword(address: string): string {
  // In a valid URL, an @ after the host belongs to a parameter. In one that cannot be parsed, any @ may end the
  // password.
  const login = parse(address) ? /^([^/]+\/\/[^:/?]*):[^/?]*@/ : /^([^/]+\/\/[^:/]*):.*@/;
  return address.replace(login, "$1@").replace(/(?<=[?&])(ssl)?password=[^&]*&?/g, "");
}
