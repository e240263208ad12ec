import type { IncomingHttpHeaders } from "node:http";
import * as z from "zod";
import type { WebRequest } from "./request.ts";

export type SearchBackendName = "searxng" | "brave" | "tavily";
export type Hit = { title: string; url: string; snippet: string };
/** What a search found. `degraded` means that the service says that some of its sources failed. */
export type SearchResults = { hits: Hit[]; degraded?: boolean };

/** How to talk to one search service. */
export type SearchBackend = {
  label: string;
  defaultUrl?: string;
  /** The environment variable that holds the API key, if the service needs one. */
  keyVariable?: string;
  /** The endpoint's path, which is added to the base URL. */
  path: string;
  request(query: string, count: number, key?: string): Omit<WebRequest, "url"> & { params?: Record<string, string> };
  reply: z.ZodType<SearchResults>;
  /** Advice for the operator, by HTTP status, for the failures that a different query would not fix. */
  remedies: Record<number, string>;
  /** How long to wait after a 429, for a service that does not send Retry-After. */
  waitMs?(headers: IncomingHttpHeaders): number | undefined;
};

const text = z.string().catch("");
const results = z
  .array(z.object({ title: text, url: text, content: text }))
  .transform((all) => all.map(({ title, url, content }) => ({ title, url, snippet: content })));

/** Brave writes its titles and descriptions in HTML. */
const braveResult = z.object({ title: text, url: text, description: text }).transform(async (result) => {
  const { stripTags } = await import("./strip-tags.ts");
  return { title: stripTags(result.title), url: result.url, snippet: stripTags(result.description) };
});

const bearer = (key?: string): Record<string, string> => (key ? { authorization: `Bearer ${key}` } : {});
const checkKey = (variable: string): string => `Check apiKey or ${variable}.`;
const checkPlan = "Check the account's plan and usage limits.";

export const searchBackends: Record<SearchBackendName, SearchBackend> = {
  searxng: {
    label: "SearXNG",
    path: "/search",
    request: (q, _count, key) => ({ params: { q, format: "json" }, headers: bearer(key) }),
    reply: z
      .object({ results, unresponsive_engines: z.array(z.unknown()).catch([]) })
      .transform((reply) => ({ hits: reply.results, degraded: reply.unresponsive_engines.length > 0 })),
    remedies: { 401: "Check apiKey.", 403: "Add json to search.formats in the instance's settings.yml." },
  },
  brave: {
    label: "Brave Search",
    defaultUrl: "https://api.search.brave.com",
    keyVariable: "BRAVE_API_KEY",
    path: "/res/v1/web/search",
    request: (q, count, key = "") => ({
      params: { q, count: String(count), text_decorations: "false" },
      headers: { "x-subscription-token": key, "accept-encoding": "gzip" },
    }),
    // A search that finds nothing has no `web`.
    reply: z
      .object({ web: z.object({ results: z.array(braveResult) }).nullish() })
      .transform(({ web }) => ({ hits: web?.results ?? [] })),
    remedies: { 401: checkKey("BRAVE_API_KEY"), 402: checkPlan, 403: checkKey("BRAVE_API_KEY") },
    // Each of Brave's rate limit headers lists one figure for each time window, the shortest window first.
    waitMs(headers) {
      const figures = (name: string): number[] => String(headers[`x-ratelimit-${name}`]).split(",").map(Number);
      const [limits, remaining, resets] = [figures("limit"), figures("remaining"), figures("reset")];
      const spent = remaining.findLastIndex((left, window) => left === 0 && limits[window] !== 0);
      const seconds = resets[Math.max(0, spent)] ?? Number.NaN;
      return seconds >= 0 ? seconds * 1000 : undefined;
    },
  },
  tavily: {
    label: "Tavily",
    defaultUrl: "https://api.tavily.com",
    keyVariable: "TAVILY_API_KEY",
    path: "/search",
    request: (query, count, key) => ({
      headers: { ...bearer(key), "content-type": "application/json" },
      body: JSON.stringify({ query, max_results: count }),
    }),
    reply: z.object({ results }).transform((reply) => ({ hits: reply.results })),
    remedies: { 401: checkKey("TAVILY_API_KEY"), 403: checkPlan, 432: checkPlan, 433: checkPlan },
  },
};
