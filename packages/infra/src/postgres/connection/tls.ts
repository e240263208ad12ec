import { X509Certificate } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { isIP } from "node:net";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import tls, { type ConnectionOptions, type PeerCertificate, type SecureContext, type SecureVersion } from "node:tls";
import { BelayError, messageOf } from "@agent/contracts";
import type { Route, Target } from "./target.ts";

/** Where Debian, Red Hat and SUSE, and Alpine and macOS keep their authorities. Node 20 cannot ask the system. */
const systemBundles = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];

/** Each target's latest context, with what it was made from. Parsing the system's authorities takes long. */
const contexts = new WeakMap<Target, { source: string; context: SecureContext }>();

/**
 * The TLS options of one connection, with libpq's meaning of each sslmode. The files are read each time, so that a
 * renewed certificate is used without a restart.
 */
export function tlsOptions(target: Target, { host }: Route): ConnectionOptions {
  const { sslmode } = target.parameters;
  try {
    const options = contextOptions(target);
    const source = JSON.stringify(options);
    if (contexts.get(target)?.source !== source)
      contexts.set(target, { source, context: tls.createSecureContext(options) });
    // With no root certificate libpq cannot verify, but Node has its own authorities. Anyone can get a certificate from
    // those, so then verify-ca checks the name too.
    const checksName = sslmode === "verify-full" || (sslmode === "verify-ca" && !options.ca);
    return {
      secureContext: contexts.get(target)?.context,
      servername: isIP(host) ? undefined : host,
      rejectUnauthorized: checksName || (options.ca !== undefined && sslmode !== "no-verify"),
      checkServerIdentity: (_, certificate) => (checksName ? checkName(host, certificate) : undefined),
    };
  } catch (error) {
    const advice = "Check the files that sslrootcert, sslcert, sslkey and sslcrl name, and sslpassword.";
    throw new BelayError("invalid_store", `Cannot use ${target.name} (${messageOf(error)}). ${advice}`);
  }
}

function contextOptions({ parameters }: Target): tls.SecureContextOptions {
  const { sslrootcert, sslcert, sslkey, sslcertmode, sslcrl, sslcrldir } = parameters;
  const cert = sslcertmode === "disable" ? undefined : namedOrDefault(sslcert, "postgresql.crt");
  const lists = sslcrldir ? hashedFiles(sslcrldir, /\.r\d+$/) : [];
  if (sslcrl || !sslcrldir) lists.push(namedOrDefault(sslcrl, "root.crl") ?? "");
  return {
    ca: sslrootcert === "system" ? systemAuthorities() : namedOrDefault(sslrootcert, "root.crt"),
    cert,
    key: sslkey || cert ? read(sslkey ?? defaultPath("postgresql.key")) : undefined,
    passphrase: parameters.sslpassword,
    // Node reads only the first revocation list of a text.
    crl: lists.flatMap((text) => text.split(/(?=-----BEGIN X509 CRL)/)).filter((one) => one.includes("X509 CRL")),
    minVersion: parameters.ssl_min_protocol_version as SecureVersion | undefined,
    maxVersion: parameters.ssl_max_protocol_version as SecureVersion | undefined,
  };
}

/** The authorities that OpenSSL would trust, and those that were added for Node. */
function systemAuthorities(): string[] {
  const { SSL_CERT_FILE, SSL_CERT_DIR = "", NODE_EXTRA_CA_CERTS } = process.env;
  const bundle = SSL_CERT_FILE || systemBundles.find((path) => existsSync(path));
  const folders = SSL_CERT_DIR.split(delimiter).filter((folder) => existsSync(folder));
  return [
    ...(bundle ? [read(bundle)] : tls.rootCertificates),
    ...folders.flatMap((folder) => hashedFiles(folder, /\.\d+$/)),
    ...(NODE_EXTRA_CA_CERTS && existsSync(NODE_EXTRA_CA_CERTS) ? [read(NODE_EXTRA_CA_CERTS)] : []),
  ];
}

/** Node's check of the name, except that libpq also finds an IP address among the DNS names, or as the common name. */
function checkName(host: string, certificate: PeerCertificate): Error | undefined {
  const subject = certificate.subjectaltname?.includes("IP Address:") ? "never" : "always";
  if (isIP(host) && new X509Certificate(certificate.raw).checkHost(host, { subject, wildcards: false }))
    return undefined;
  return tls.checkServerIdentity(host, certificate);
}

/** A file that is named must be readable. libpq's default for it may be missing. */
function namedOrDefault(named: string | undefined, defaultName: string): string | undefined {
  const path = named ?? defaultPath(defaultName);
  if (!named && !existsSync(path)) return undefined;
  const text = read(path);
  // Node takes an empty text for no file at all, and would then trust its own authorities.
  if (!text.includes("-----BEGIN")) throw new Error(`${path} is not in PEM format`);
  return text;
}

function defaultPath(name: string): string {
  const { APPDATA } = process.env;
  return process.platform === "win32" && APPDATA
    ? join(APPDATA, "postgresql", name)
    : join(homedir(), ".postgresql", name);
}

/** The contents of a folder that `openssl rehash` has prepared. */
function hashedFiles(folder: string, ending: RegExp): string[] {
  return readdirSync(folder).flatMap((name) => (ending.test(name) ? [read(join(folder, name))] : []));
}

function read(path: string): string {
  return readFileSync(path, "utf8");
}
