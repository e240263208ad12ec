import type * as z from "zod";
import type { Access } from "../access/access.ts";
import type { Service } from "../service.ts";

export type RouteCall<Query, Body> = {
  service: Service;
  access: Access;
  request: Request;
  /** A part of the path, by its name. */
  param(name: string): string;
  query: Query;
  body: Body;
};

/** One route: how a request is validated, how it is described in OpenAPI, and what it does. */
export type Route<Query = unknown, Body = unknown> = {
  method: "GET" | "POST" | "DELETE";
  /** As in `/v1/runs/:id`. */
  path: string;
  summary: string;
  query?: z.ZodObject & z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /**
   * For each status: the schema of the response's JSON, its media type if it is not JSON, or null if it has no body.
   */
  responses: Record<number, z.ZodType | string | null>;
  /** The user that a body names, before either is validated. Default: its field `user`. */
  userIn?(body: Record<string, unknown>, access: Access): unknown;
  /** Returns a `Response`, or any other value to be sent as JSON with status 200. */
  handle(call: RouteCall<Query, Body>): unknown;
  /** Is called in place of `handle` for a valid request that the rate limit turns away. */
  onRateLimited?(call: RouteCall<Query, Body>): Promise<void> | undefined;
};

export function route<Query, Body>(one: Route<Query, Body>): Route {
  return one;
}
