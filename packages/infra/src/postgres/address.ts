import { BelayError, percentDecoded } from "@agent/contracts";

/** `name` is fit to be shown, and `options` are the URL's own settings for the server, which pg would put in place of ours. */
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
  settleTls(url.searchParams);
  const { href, username, password, host, pathname, searchParams } = url;
  return {
    connectionString: href,
    options,
    name: `postgres://${username && `${username}@`}${searchParams.get("host") ?? host}${pathname}`,
    passwords: [password, percentDecoded(password), searchParams.get("password") ?? ""].filter((one) => one !== ""),
  };
}

/** Undefined too if part of the password would be read as something else, which a message would show. */
function urlOf(address: string): URL | undefined {
  // libpq allows a user with no host, for a socket. A URL does not.
  const hasNoHost = /^[^/]+\/\/[^/]*@\//.test(address);
  const text = hasNoHost ? address.replace("@/", "@localhost/") : address;
  if (!URL.canParse(text) || text.includes("#")) return undefined;
  const url = new URL(text);
  const otherSettings = url.search.replace(/[?&](user|password|application_name|options|ssl\w+)=[^&]*/g, "");
  return url.pathname.includes("@") || otherSettings.includes("@") ? undefined : url;
}

/** pg reads libpq's weaker modes as verify-full, with a warning that its next version will not. `system` is no file to it. */
function settleTls(settings: URLSearchParams): void {
  const isSystem = settings.get("sslrootcert") === "system";
  if (isSystem) settings.delete("sslrootcert");
  const isWeaker = /^(prefer|require|verify-ca)$/.test(settings.get("sslmode") ?? "");
  if (isSystem || (isWeaker && !settings.has("uselibpqcompat"))) settings.set("sslmode", "verify-full");
}

/** The URL as it may be shown, even if it cannot be parsed. */
export function withoutPostgresPassword(address: string): string {
  // A setting may hold an @. In an address that cannot be read, any @ may be the password's end.
  const login = urlOf(address) ? /^([^/]+\/\/[^:/?]*):[^/?]*@/ : /^([^/]+\/\/[^:/]*):.*@/;
  return address.replace(login, "$1@").replace(/(?<=[?&])password=[^&]*&?/, "");
}
