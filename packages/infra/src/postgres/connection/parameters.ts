import { BelayError } from "@agent/contracts";
import type { Address } from "../address.ts";

/**
 * A connection parameter. `variable` stands in for it when the URL does not have it. `takes` is its values, or a pattern
 * and that pattern in words. A parameter with `refused` has that advice and no allowed value.
 */
type Rule = { variable?: string; takes?: string[] | { pattern: RegExp; words: string }; refused?: string };

const number = { pattern: /^\d{1,6}$/, words: "a whole number of seconds" };
const milliseconds = { pattern: /^\d{1,9}$/, words: "a whole number of milliseconds" };
const tlsVersions = ["TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"];
const method = "(password|md5|scram-sha-256|none|gss|sspi|oauth)";

const rules = {
  host: { variable: "PGHOST" },
  hostaddr: { variable: "PGHOSTADDR" },
  port: { variable: "PGPORT", takes: { pattern: /^[\d,]+$/, words: "a port, or one for each host" } },
  dbname: { variable: "PGDATABASE" },
  user: { variable: "PGUSER" },
  password: { variable: "PGPASSWORD" },
  replication: { refused: "Remove it: a store needs an ordinary connection." },
  passfile: { refused: "Name that file in PGPASSFILE." },
  service: { variable: "PGSERVICE", refused: "Write that service's settings in the URL." },
  options: { variable: "PGOPTIONS" },
  application_name: { variable: "PGAPPNAME" },
  fallback_application_name: {},
  client_encoding: { takes: { pattern: /^(utf-?8|unicode|auto)$/i, words: "UTF8" } },
  connect_timeout: { variable: "PGCONNECT_TIMEOUT", takes: number },
  keepalives: { takes: ["0", "1"] },
  keepalives_idle: { takes: number },
  target_session_attrs: { variable: "PGTARGETSESSIONATTRS", takes: ["any", "read-write", "primary"] },
  load_balance_hosts: { variable: "PGLOADBALANCEHOSTS", takes: ["disable"] },

  sslmode: {
    variable: "PGSSLMODE",
    takes: ["disable", "allow", "prefer", "require", "verify-ca", "verify-full", "no-verify"],
  },
  requiressl: { variable: "PGREQUIRESSL", takes: ["0", "1"] },
  sslrootcert: { variable: "PGSSLROOTCERT" },
  sslcert: { variable: "PGSSLCERT" },
  sslkey: { variable: "PGSSLKEY" },
  sslpassword: {},
  sslcertmode: { variable: "PGSSLCERTMODE", takes: ["disable", "allow"] },
  sslcrl: { variable: "PGSSLCRL" },
  sslcrldir: { variable: "PGSSLCRLDIR" },
  sslsni: { variable: "PGSSLSNI", takes: ["1"] },
  sslnegotiation: { variable: "PGSSLNEGOTIATION", takes: ["postgres", "direct"] },
  ssl_min_protocol_version: { variable: "PGSSLMINPROTOCOLVERSION", takes: tlsVersions },
  ssl_max_protocol_version: { variable: "PGSSLMAXPROTOCOLVERSION", takes: tlsVersions },
  channel_binding: { variable: "PGCHANNELBINDING", takes: ["disable", "prefer", "require"] },
  require_auth: {
    variable: "PGREQUIREAUTH",
    takes: {
      pattern: new RegExp(`^(${method}(,${method})*|!${method}(,!${method})*)$`),
      words: "a list of methods, such as scram-sha-256,md5 or !password",
    },
  },
  gssencmode: { variable: "PGGSSENCMODE", takes: ["disable", "prefer"] },
  requirepeer: { variable: "PGREQUIREPEER", refused: "Protect the socket's folder by its permissions." },
  min_protocol_version: { variable: "PGMINPROTOCOLVERSION", takes: ["3.0"] },
  max_protocol_version: { variable: "PGMAXPROTOCOLVERSION", takes: ["3.0", "3.2", "latest"] },

  // The pg driver adds these to libpq's.
  ssl: { takes: ["true", "false", "1", "0", "no-verify"] },
  uselibpqcompat: { takes: ["true"] },
  query_timeout: { takes: milliseconds },
  statement_timeout: { takes: milliseconds },
  lock_timeout: { takes: milliseconds },
  idle_in_transaction_session_timeout: { takes: milliseconds },
} satisfies Record<string, Rule>;

/**
 * The URL's parameters that Belay does not use, such as libpq's `keepalives_count` or Prisma's `schema`. One URL often
 * serves several clients, so these get a warning. One that may be meant to protect the connection is refused.
 */
export function unusedParameters({ given }: Address): string[] {
  const unused = [...given.keys()].filter((name) => !Object.hasOwn(rules, name));
  const unsafe = unused.find((name) => /ssl|tls|auth|binding/i.test(name) && name !== "sslcompression");
  if (unsafe)
    throw invalid(`The store's URL has the parameter "${unsafe}", which Belay does not know. Correct or remove it.`);
  return unused;
}

export type Parameters = Partial<Record<keyof typeof rules, string>> & { sslmode: string };

/** The connection's parameters, from the URL and else from the PG* variables. Throws if any cannot be honoured. */
export function readParameters({ given }: Address): Parameters {
  const found: Partial<Parameters> = {};
  for (const [name, { variable, takes, refused }] of Object.entries(rules) as [keyof Parameters, Rule][]) {
    const value = given.get(name) ?? (variable && process.env[variable]);
    if (!value) continue;
    const source = given.has(name) ? `${name} in the store's URL` : variable;
    if (refused) throw invalid(`Belay does not support ${source}. ${refused}`);
    if (takes && !(Array.isArray(takes) ? takes.includes(value) : takes.pattern.test(value)))
      throw invalid(`${source} is "${value}". Belay takes ${Array.isArray(takes) ? takes.join(", ") : takes.words}.`);
    found[name] = value;
  }
  return { ...found, sslmode: sslModeOf(found, given) };
}

/** The modes that older spellings stand for. */
const modeOfSsl: Record<string, string> = { true: "require", 1: "verify-full", false: "disable", 0: "disable" };
const modeOfRequiressl: Record<string, string> = { 1: "require", 0: "prefer" };

function sslModeOf(found: Partial<Parameters>, given: Address["given"]): string {
  const { ssl, sslmode, requiressl = "", sslrootcert, sslnegotiation } = found;
  const mode =
    given.get("sslmode") ??
    (ssl && (modeOfSsl[ssl] ?? ssl)) ??
    modeOfRequiressl[given.get("requiressl") ?? ""] ??
    sslmode ??
    modeOfRequiressl[requiressl] ??
    (sslrootcert === "system" || sslnegotiation === "direct" ? "verify-full" : "prefer");
  if (sslrootcert === "system" && mode !== "verify-full")
    throw invalid(
      `sslrootcert=system needs sslmode=verify-full, not ${mode}, since anyone can get a public certificate.`,
    );
  if (sslnegotiation === "direct" && /^(disable|allow|prefer)$/.test(mode))
    throw invalid(`sslnegotiation=direct needs sslmode=require or a stricter mode, not ${mode}.`);
  return mode;
}

export function invalid(message: string): BelayError {
  return new BelayError("invalid_config", message);
}
