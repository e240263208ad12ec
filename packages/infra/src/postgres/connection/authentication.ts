import { BelayError } from "@agent/contracts";
import type pg from "pg";
import type { Route, Target } from "./target.ts";

/** The message by which a server asks for each method of logging in, under libpq's name for that method. */
const requests = {
  password: "authenticationCleartextPassword",
  md5: "authenticationMD5Password",
  "scram-sha-256": "authenticationSASL",
};

/**
 * Enforces `require_auth` and `channel_binding=require`, which pg does not. Call it before connecting: its listeners
 * then come before pg's, and cut the line before a password is sent.
 */
export function guardAuthentication({ connection }: pg.Client, { name, parameters }: Target, route: Route): void {
  const { require_auth: methods, channel_binding: binding } = parameters;
  if (!methods && binding !== "require") return;
  const listed = methods?.split(",") ?? [];
  const isAllowed = (method: string): boolean =>
    !methods || (methods.startsWith("!") ? !listed.includes(`!${method}`) : listed.includes(method));
  const refuse = (why: string): void => {
    const message = `Cannot trust ${name} (${why}). Change that setting, or how the server authenticates this user.`;
    connection.stream.destroy(new BelayError("invalid_store", message));
  };
  const check = (method: string, mechanisms: string[] = []): void => {
    if (!isAllowed(method)) refuse(`it authenticates by "${method}", and require_auth is ${methods}`);
    else if (binding === "require" && !(route.tls && mechanisms.includes("SCRAM-SHA-256-PLUS")))
      refuse("it offers no channel binding, and channel_binding is require");
  };

  // SCRAM counts only once the server has sent its own proof, which pg checks.
  let used = "none";
  for (const [method, request] of Object.entries(requests)) {
    connection.on(request, ({ mechanisms }: { mechanisms?: string[] }) => {
      check(method, mechanisms);
      if (!mechanisms) used = method;
    });
  }
  connection.on("authenticationSASLFinal", () => {
    used = "scram-sha-256";
  });
  connection.on("authenticationOk", () => used === "none" && check(used));
}
