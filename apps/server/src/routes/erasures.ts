import { BelayError, type EraseOptions } from "@agent/contracts";
import { identifier } from "@agent/interface/host";
import * as z from "zod";
import { type Route, route } from "../http/route.ts";

const bodySchema = z
  .strictObject({
    scope: identifier,
    user: identifier.describe("The id of the one user to erase."),
    wholeScope: z.literal(true).describe("In place of user: erases all of the scope."),
    unscoped: z.literal(true).describe("In place of scope: the user's runs have none."),
  })
  .partial();

const count = z.int();

export const erasureRoute: Route = route({
  method: "POST",
  path: "/v1/erasures",
  summary: "Erase the sessions and memories of a user, or of a whole scope.",
  body: bodySchema,
  // The body's user is the one to erase, and not one whom the request acts for.
  userIn: () => undefined,
  responses: { 200: z.object({ sessions: count, runs: count, artifacts: count, attachments: count, memories: count }) },
  handle({ service, access, body: { wholeScope, ...options } }) {
    access.need("admin");
    // `JSON.stringify` drops a user that is undefined, so a missing one must not stand for the whole scope.
    if (Boolean(wholeScope) === (options.user !== undefined))
      throw new BelayError("invalid_input", "Nothing was erased: give either user or wholeScope.");
    const { name, scope } = access.caller;
    if (scope !== undefined && options.scope !== scope)
      throw new BelayError("forbidden", `The key "${name}" may erase only in its own scope. Give "${scope}" as scope.`);
    return service.hosted.runtime.erase(options as EraseOptions);
  },
});
