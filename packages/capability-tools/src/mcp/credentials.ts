import { basicLogin, isRecord, parseJson, percentDecoded } from "@agent/contracts";
import type { HttpServer, StdioServer } from "./settings.ts";

const credentialName =
  /(key|token|secret|password|passwd|passphrase|cookie|authorization|credentials?)(?![a-z])|(?<![a-z])(auth|bearer|jwt|pat|pass|pwd|sig|signature)$/i;
/** Names such as TOKEN_FILE, whose value describes a credential but is not one. PWD is the working folder. */
const describesCredential = /^pwd$|[-_](path|file|dir|url|uri|endpoint|name|type|mode|header|prefix)$/i;
const filePath = /^(~|\.{0,2}|[a-z]:)[\\/].*\.\w+$/i;

/** Whatever in a server's settings may be a credential, in each form that the server could echo it. */
export function credentialsOf(server: StdioServer | HttpServer): string[] {
  if ("url" in server) {
    return [...inFields(Object.entries(server.headers)), ...inAddress(server.url), ...inPath(server.url)];
  }
  const { env, args } = server;
  const fields = [...Object.entries(env), ...flagsIn(args)];
  const values = [...fields.map(([, value]) => value), ...args];
  const inner = values.flatMap(fieldsIn);
  return [
    ...inFields([...fields, ...inner]),
    ...[...values, ...inner.map(([, value]) => value)].flatMap((value) => [...inAddress(value), ...inBearer(value)]),
  ];
}

function inFields(fields: [name: string, value: string][]): string[] {
  return fields
    .filter(([name, value]) => credentialName.test(name) && !describesCredential.test(name) && !filePath.test(value))
    .flatMap(([name, value]) =>
      /cookie/i.test(name)
        ? [value, ...value.split(";").map((cookie) => cookie.slice(cookie.indexOf("=") + 1))]
        : [value.replace(/^\s*(Bearer|Basic|Token|ApiKey) /i, "")],
    )
    .map((value) => value.trim());
}

function flagsIn(args: readonly string[]): [string, string][] {
  return args.flatMap((arg, at): [string, string][] => {
    const [, name, joined] = /^--([\w-]+)(?:=(.*))?$/s.exec(arg) ?? [];
    const value = joined ?? args[at + 1];
    return name && value && !value.startsWith("--") ? [[name, value]] : [];
  });
}

/**
 * The named values inside one argument or variable: `NAME=value` as for docker, `Name: value` as for a header, or JSON.
 */
function fieldsIn(text: string): [string, string][] {
  const [, name, value] = /^(\w[\w-]*)(?:=|:(?!\/\/) *)(.+)$/s.exec(text) ?? [];
  if (name && value) return [[name, value]];
  const json = parseJson(text);
  const fields = Object.entries(isRecord(json) ? json : {});
  return fields.filter((field): field is [string, string] => typeof field[1] === "string");
}

/** The token in `Bearer <token>`, which is a credential whatever its variable is called. */
function inBearer(text: string): string[] {
  return /^\s*Bearer +(\S+)\s*$/i.exec(text)?.slice(1) ?? [];
}

function inAddress(text: string): string[] {
  if (!URL.canParse(text)) return [];
  const url = new URL(text);
  const login = url.password || (url.protocol.startsWith("http") ? url.username : "");
  // A password that equals the user name, as in postgres://postgres:postgres@localhost, is a placeholder. Redacting
  // that word would damage ordinary text.
  const isPlaceholder = login === "" || url.password === url.username;
  return [
    ...(isPlaceholder ? [] : [login, percentDecoded(login), basicLogin(url) ?? ""]),
    ...inFields([...url.searchParams]),
  ];
}

/** Some hosted servers put the key in the URL's path. It has no name there, so any long segment with a digit counts. */
function inPath(url: string): string[] {
  return new URL(url).pathname.split("/").filter((step) => step.length >= 24 && /\d/.test(step));
}
