import { STATUS_CODES } from "node:http";
import { version } from "@agent/interface/host";
import * as z from "zod";
import { errorSchema } from "../routes/shapes.ts";
import type { Route } from "./route.ts";

/** Describes the routes in OpenAPI 3.1, which accepts the JSON Schema that zod writes without any conversion. */
export function openApi(routes: readonly Route[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const { method, path, summary, query, body, responses } of routes) {
    const inPath = [...path.matchAll(/:(\w+)/g)].map(([, name]) => ({
      name,
      in: "path",
      required: true,
      schema: { type: "string" },
    }));
    const inQuery = Object.entries(query?.shape ?? {}).map(([name, one]) => ({
      name,
      in: "query",
      schema: jsonSchema(one),
    }));
    const described = Object.entries(responses).map(([status, what]) => [
      status,
      { description: STATUS_CODES[status], content: contentOf(what) },
    ]);
    const name = path.replace(/:(\w+)/g, "{$1}");
    paths[name] = {
      ...paths[name],
      [method.toLowerCase()]: {
        summary,
        operationId:
          method.toLowerCase() + path.replace("/v1", "").replace(/\W+(\w)/g, (_, first: string) => first.toUpperCase()),
        parameters: [...inPath, ...inQuery],
        requestBody: body && { required: !body.safeParse({}).success, content: contentOf(body) },
        responses: { ...Object.fromEntries(described), default: { $ref: "#/components/responses/refusal" } },
      },
    };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Belay", version },
    servers: [{ url: "." }],
    security: [{ key: [] }],
    paths,
    components: {
      securitySchemes: { key: { type: "http", scheme: "bearer" } },
      responses: { refusal: { description: "The request was refused, or failed.", content: contentOf(errorSchema) } },
    },
  };
}

function contentOf(what: z.ZodType | string | null): object | undefined {
  if (what === null) return undefined;
  return typeof what === "string"
    ? { [what]: { schema: { type: "string" } } }
    : { "application/json": { schema: jsonSchema(what) } };
}

function jsonSchema(schema: z.ZodType): object {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return rest;
}
