import { isRecord, isSameJson } from "@agent/contracts";
import { flag } from "@agent/contracts/options";
import type * as z from "zod";

// How other MCP clients write a server's entry. A key that is in none of these tables, and is not one of Belay's own,
// is refused as unknown.

/** Other names for Belay's options. */
const aliases = new Map([
  ["transport", "type"],
  ["serverUrl", "url"],
  ["httpUrl", "url"],
  ["includeTools", "include"],
  ["tools", "include"],
  ["excludeTools", "exclude"],
  ["disabledTools", "exclude"],
  ["defaultToolTimeout", "timeoutMs"],
]);

/** Every name for the two transports. */
export const transports = {
  stdio: ["stdio", "local"],
  http: ["http", "streamable-http", "streamable_http", "streamableHttp"],
} as const;

/** Keys that change neither what a server is given nor what it may offer. */
export const ignoredKeys = [
  // Labels.
  ...(["name", "description", "gallery", "version"] as const),
  // These skip the other client's confirmations. Here the agent's `approvals` decide.
  ...(["autoApprove", "alwaysAllow", "trust"] as const),
  // Seconds in some clients, and milliseconds in others.
  "timeout",
  // How the other client runs its connection.
  ...(["alwaysLoad", "dev", "restart", "reconnect", "stderr", "mode", "automaticSSEFallback"] as const),
  ...(["sse_read_timeout", "terminate_on_close", "encoding_error_handler"] as const),
] as const;

const signIn = "Belay cannot sign in to a server. Remove this, and give a token in headers.";
const sandbox = "Belay does not sandbox a server. Remove this, or make the command start the server in a sandbox.";

/** Keys that ask for what Belay cannot do, each with the reason to give. */
const refusals = new Map([
  ...["oauth", "auth", "authProvider", "authProviderType", "headersHelper"].map((key) => [key, signIn] as const),
  ["sandboxEnabled", sandbox],
  ["sandbox", sandbox],
  ["encoding", "MCP is always UTF-8. Remove this."],
]);

/** Whether an entry is switched off, as it is or once its variables are filled in. */
export function isDisabled(entry: unknown): boolean {
  return (
    isRecord(entry) && (flag.safeParse(entry.disabled).data === true || flag.safeParse(entry.enabled).data === false)
  );
}

/** An entry in Belay's own terms, still to be checked, and the path at which the user wrote each of its options. */
type Translation = { options: unknown; paths?: Map<unknown, string[]> };

/** Puts an entry into Belay's own terms. */
export function translateEntry(entry: unknown, context: z.RefinementCtx): Translation {
  if (!isRecord(entry)) return { options: entry };
  // A disabled entry is not checked further, because it may use a transport that is not supported.
  if (isDisabled(entry)) return { options: { disabled: true } };
  const refuse = (path: string[], message: string): void => context.addIssue({ code: "custom", path, message });
  // Cline can put the connection's keys in an object. Its `transportType` is an older `type`, and counts only without one.
  const { transportType, ...rest } = entry;
  const given = Object.entries(rest).flatMap(([outer, field]) =>
    outer === "transport" && isRecord(field)
      ? Object.entries(field).map(([key, value]) => ({ key, value, path: [outer, key] }))
      : [{ key: outer, value: field, path: [outer] }],
  );
  const own = new Map<string, { path: string[]; value: unknown }>();
  for (const { key, value, path } of given.filter(({ key, value }) => !saysNothing(key, value))) {
    const option = aliases.get(key) ?? key;
    const earlier = own.get(option);
    const reason = refusals.get(key);
    if (reason) refuse(path, reason);
    else if (!earlier) own.set(option, { path, value });
    else if (!isSameJson(meaningOf(earlier.value), meaningOf(value))) {
      refuse(path, `this means the same as ${earlier.path.join(".")}, but has another value. Keep one of them.`);
    }
  }
  if (transportType && !own.has("type")) own.set("type", { path: ["transportType"], value: transportType });
  return {
    options: Object.fromEntries([...own].map(([option, { value }]) => [option, value])),
    paths: new Map([...own].map(([option, { path }]) => [option, path])),
  };
}

/** Whether a key is ignored, or only states what holds anyway. Programs that write these files give null for "not set". */
function saysNothing(key: string, value: unknown): boolean {
  if (value === null || value === undefined || ignoredKeys.some((ignored) => ignored === key)) return true;
  if (key === "enabled") return flag.safeParse(value).data === true;
  if (key === "tools") return isSameJson(value, ["*"]);
  if (key === "encoding") return /^utf-?8$/i.test(String(value));
  return refusals.has(key) && value === false;
}

function meaningOf(value: unknown): unknown {
  return Object.values(transports).find((names) => names.some((name) => name === value))?.[0] ?? value;
}
