import {
  calculatorTool,
  type FetchUrlOptions,
  type FilesOptions,
  fetchUrlTool,
  fileTools,
  parseAllowance,
  type WebSearchOptions,
  webSearchTool,
} from "@agent/capability-tools";
import type { Tool } from "@agent/contracts";
import { between, check, flag } from "@agent/contracts/options";
import * as z from "zod";

const calculatorSchema = z.strictObject(
  {},
  { error: (issue) => (issue.code === "unrecognized_keys" ? "it takes no options." : undefined) },
);

const filesSchema = z.strictObject({ root: z.string().min(1), readOnly: flag.optional(), untrusted: flag.optional() });

const allowance = z
  .string()
  .trim()
  .refine(
    (entry) => parseAllowance(entry) !== undefined,
    "give a host name, an IP address, either with a port, or a CIDR range, without a scheme, a path or a wildcard.",
  );

const fetchUrlSchema = z.strictObject({
  allow: z.array(allowance).optional(),
  maxBytes: between(1, 100_000_000).optional(),
  timeoutMs: between(1, 3_600_000).optional(),
});

const webSearchSchema = z
  .strictObject({
    backend: z.enum(["searxng", "brave", "tavily"]),
    url: z.url({ protocol: /^https?$/, error: "this must be a URL that starts with http:// or https://." }).optional(),
    apiKey: z.string().optional(),
    maxResults: between(1, 20).optional(),
  })
  .refine(({ backend, url }) => backend !== "searxng" || url !== undefined, {
    path: ["url"],
    error: "this is missing. Give the address of your SearXNG instance.",
  });

/** The tool `calculator`: exact arithmetic, usual functions, percentages and units. */
export function calculator(options: Record<string, never> = {}): Tool {
  check(calculatorSchema, options, "builtins.calculator");
  return calculatorTool();
}

/** `read_file`, `list_files`, `search_files`, `write_file` and `edit_file`, confined to one folder. Writes need approval. */
export function files(options: FilesOptions): Tool[] {
  return fileTools(check(filesSchema, options ?? {}, "builtins.files"));
}

/** The tool `fetch_url`: a page as text, from public addresses and those in `allow`. */
export function fetchUrl(options: FetchUrlOptions = {}): Tool {
  return fetchUrlTool(check(fetchUrlSchema, options, "builtins.fetchUrl"));
}

/** The tool `web_search`, on SearXNG, Brave Search or Tavily. */
export function webSearch(options: WebSearchOptions): Tool {
  return webSearchTool(check(webSearchSchema, options ?? {}, "builtins.webSearch"));
}
