import { identifier } from "@agent/interface/host";
import * as z from "zod";
import { type Route, route } from "../http/route.ts";

const runsSchema = z.object({ runs: z.array(z.string()) });

export const rewindRoutes: Route[] = [
  route({
    method: "POST",
    path: "/v1/sessions/:id/rewind",
    summary:
      "Take back a run and every later one. The model forgets what they said, and is told what they changed. Repeating it is harmless.",
    query: z.strictObject({}),
    body: z.strictObject({ before: identifier.describe("The first run to take back.") }),
    responses: { 200: runsSchema },
    handle: ({ access, param, body }) => access.rewind(param("id"), body.before),
  }),
  route({
    method: "GET",
    path: "/v1/sessions/:id/rewound",
    summary: "List the ids of the session's runs that have been taken back.",
    query: z.strictObject({}),
    responses: { 200: runsSchema },
    async handle({ access, param }) {
      await access.assertSession(param("id"), "read");
      return { runs: await access.rewoundRuns(param("id"), "read") };
    },
  }),
];
