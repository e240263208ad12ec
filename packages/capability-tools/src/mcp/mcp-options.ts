import { isRecord } from "@agent/contracts";
import { flag, identifier, positive, textual } from "@agent/contracts/options";
import * as z from "zod";

type Value = string | number | boolean;

type StdioOptions = {
  /** A program, run without a shell. */
  command: string;
  args?: readonly Value[];
  /** Besides these, the server gets only a few variables such as `PATH` and `HOME`. */
  env?: Record<string, Value | undefined>;
  /** Default: the config's folder. */
  cwd?: string;
  url?: undefined;
};

type HttpOptions = {
  /** A streamable HTTP endpoint. */
  url: string;
  headers?: Record<string, Value | undefined>;
  command?: undefined;
};

type ServerOptions = (StdioOptions | HttpOptions) & {
  /** Only these tools, by the server's own names. */
  include?: readonly string[];
  exclude?: readonly string[];
  /** Put before each tool's name as it is, as in `github_`. Default: none. */
  prefix?: string;
  /** Whether its results hold only text that you trust. Default: false. */
  trusted?: boolean;
  /** For each call. Default: 60 seconds. */
  timeoutMs?: number;
  /** For starting, connecting and listing the tools. Default: 60 seconds. */
  startTimeoutMs?: number;
};

export type McpOptions = ServerOptions & { /** Names the server in errors and logs. */ name: string };

const types = ["stdio", "http", "streamable-http", "streamableHttp"] as const;

/** Servers by name, as other MCP clients write them. */
export type McpServers = Record<
  string,
  | (ServerOptions & { type?: (typeof types)[number]; disabled?: boolean } & Partial<Record<Foreign, unknown>>)
  | { disabled: true }
>;

/** Other clients' keys that are safe to ignore. Not `disabledTools` or `envFile`: without them a server would differ. */
const foreign = ["autoApprove", "alwaysAllow", "timeout", "description", "gallery", "version", "dev"] as const;
type Foreign = (typeof foreign)[number];

const text = textual(
  z
    .string()
    .refine((value) => !value.includes("\0"), "this must not hold a null character.")
    // A server would otherwise be given the placeholder as its key.
    .refine(
      (value) => !/\$\{(env|input):/.test(value),
      `this holds an editor's variable. Write \${NAME} in belay.yaml, or process.env.NAME in code.`,
    ),
);
const headerValue = text.refine(
  (value) => /^[\t\x20-\x7e]*$/.test(value.trim()),
  "this must be one line of ASCII text.",
);
const isWebAddress = (url: string): boolean => /^https?:\/\//i.test(url) && URL.canParse(url);

const fields = z
  .strictObject({
    command: z.string().trim().min(1),
    args: z.array(text),
    env: z.record(z.string(), text.optional()),
    cwd: z.string().min(1),
    url: z.string().refine(isWebAddress, "this must be a web address, as in https://example.com/mcp."),
    headers: z
      .record(z.string(), headerValue.optional())
      .refine(
        (headers) => Object.keys(headers).every((name) => /^[\w!#$%&'*+.^`|~-]+$/.test(name)),
        "a header's name must not hold spaces or colons.",
      ),
    include: z.array(z.string()),
    exclude: z.array(z.string()),
    prefix: z.string().regex(/^[\p{L}\p{N}_.:/-]{0,64}$/u, "use up to 64 letters, digits and _ - . : /"),
    trusted: flag,
    timeoutMs: positive,
    startTimeoutMs: positive,
  })
  .partial();

/** One server's options, once checked. */
export type CheckedServer = z.output<typeof fields>;

function checkTransport(server: CheckedServer & { type?: string; disabled?: boolean }, context: z.RefinementCtx): void {
  if (server.disabled) return;
  const refuse = (message: string, ...path: string[]): void => context.addIssue({ code: "custom", message, path });
  const isHttp = server.url !== undefined;
  const kind = isHttp ? "url" : "command";
  const misplaced = isHttp ? (["args", "env", "cwd"] as const) : (["headers"] as const);
  const stray = misplaced.find((key) => Object.keys(server[key] ?? {}).length > 0);
  if (isHttp === (server.command !== undefined)) refuse("give either a command or a url.");
  else if (stray) refuse(`this does not apply to a server with a ${kind}.`, stray);
  else if (server.type && (server.type === "stdio") === isHttp) {
    refuse(`this does not fit a server with a ${kind}.`, "type");
  }
}

export const mcpOptionsSchema = fields.extend({ name: identifier }).superRefine(checkTransport);

const type = z.enum(types, {
  error: ({ input }) =>
    input === "sse"
      ? 'the older SSE transport is not supported. Use "http" with the streamable HTTP address, which often ends in /mcp.'
      : undefined,
});

function withoutForeign(entry: unknown): unknown {
  if (!isRecord(entry)) return entry;
  // One that is switched off may be of a kind that is not supported.
  if (flag.safeParse(entry.disabled).data) return { disabled: true };
  // Programs that write these files give null for what is not set.
  const { transportType, ...rest } = Object.fromEntries(Object.entries(entry).filter(([, value]) => value !== null));
  for (const key of foreign) delete rest[key];
  return transportType === undefined ? rest : { type: transportType, ...rest };
}

/** What it gives is valid input again. */
export const mcpServersSchema = z.record(
  identifier,
  z.preprocess(
    withoutForeign,
    fields.extend({ type: type.optional(), disabled: flag.optional() }).superRefine(checkTransport),
  ),
);

export type CheckedServers = z.output<typeof mcpServersSchema>;

const byName = "give servers by name, as in { files: { command, args } }, or the path of a JSON file.";

/** An agent's `mcpServers`. */
export const mcpServersOption: z.ZodType<McpServers | string> = z
  .unknown()
  .superRefine((value, context) => {
    if (!isRecord(value)) return;
    const isServer = (one: Record<string, unknown>): boolean => typeof (one.command ?? one.url) === "string";
    const [wrapper] = ["mcpServers", "servers"].filter((key) => {
      const inner = value[key];
      return isRecord(inner) && !isServer(inner) && Object.values(inner).filter(isRecord).some(isServer);
    });
    if (isServer(value)) context.addIssue(byName);
    else if (wrapper) context.addIssue(`this is a whole file of servers. Give only what is under its "${wrapper}".`);
  })
  .pipe(z.union([z.string().min(1), mcpServersSchema as z.ZodType<McpServers>], { error: byName }));
