import { BelayError, percentDecoded } from "@agent/contracts";

/**
 * A parsed PostgreSQL URL. `name` has no password, and can be shown. `options` is the URL's `options` parameter, kept
 * apart because pg would let it override the options that Belay passes.
 */
export type Address = { connectionString: string; options: string | undefined; name: string; passwords: string[] };

export function isPostgresAddress(address: string): boolean {
  return /^postgres(ql)?:\/\//i.test(address);
}

export function readAddress(address: string): Address {
  const url = urlOf(address);
  if (!url)
    throw new BelayError(
      "invalid_config",
      "The store's URL cannot be read. Write postgres://user:password@host:5432/database, with any / ? # or % in the password percent-encoded.",
    );
  const options = url.searchParams.get("options") ?? undefined;
  if (options !== undefined) url.searchParams.delete("options");
  normalizeTls(url.searchParams);
  const { href, username, password, host, pathname, searchParams } = url;
  return {
    connectionString: href,
    options,
    name: `postgres://${username && `${username}@`}${searchParams.get("host") ?? host}${pathname}`,
    passwords: [password, percentDecoded(password), searchParams.get("password") ?? ""].filter((one) => one !== ""),
  };
}

/**
 * Parses the address. Gives undefined if it is not a URL, or if part of the password would be read as a path or a
 * parameter, which messages show.
 */
function urlOf(address: string): URL | undefined {
  // libpq allows a user with no host, for a Unix socket. The URL parser does not, so it is given a dummy host.
  const hasNoHost = /^[^/]+\/\/[^/]*@\//.test(address);
  const text = hasNoHost ? address.replace("@/", "@localhost/") : address;
  if (!URL.canParse(text) || text.includes("#")) return undefined;
  const url = new URL(text);
  const otherSettings = url.search.replace(/[?&](user|password|application_name|options|ssl\w+)=[^&]*/g, "");
  return url.pathname.includes("@") || otherSettings.includes("@") ? undefined : url;
}

/**
 * pg treats libpq's weaker SSL modes as verify-full, and warns that its next version will not, so verify-full is set
 * here. pg would also take `sslrootcert=system` for a file's name.
 */
function normalizeTls(settings: URLSearchParams): void {
  const isSystem = settings.get("sslrootcert") === "system";
  if (isSystem) settings.delete("sslrootcert");
  const isWeaker = /^(prefer|require|verify-ca)$/.test(settings.get("sslmode") ?? "");
  if (isSystem || (isWeaker && !settings.has("uselibpqcompat"))) settings.set("sslmode", "verify-full");
}

/** The URL as it may be shown, even if it cannot be parsed. */
export function withoutPostgresPassword(address: string): string {
  // In a valid URL, an @ after the host belongs to a parameter. In one that cannot be parsed, any @ may end the
  // password.
  const login = urlOf(address) ? /^([^/]+\/\/[^:/?]*):[^/?]*@/ : /^([^/]+\/\/[^:/]*):.*@/;
  return address.replace(login, "$1@").replace(/(?<=[?&])password=[^&]*&?/, "");
}
