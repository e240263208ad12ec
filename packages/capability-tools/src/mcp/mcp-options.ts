import { type CredentialRef, isCredentialRef, isRecord } from "@agent/contracts";
import { count, credentialRef, flag, identifier, positive, reword, textual } from "@agent/contracts/options";
import * as z from "zod";
import { type ignoredKeys, translateEntry, transports } from "./other-clients.ts";

type Value = string | number | boolean;

type StdioOptions = {
  /** The program that starts the server. It is run without a shell, and spoken to over standard input and output. */
  command: string;
  /** The program's arguments. */
  args?: readonly Value[];
  /**
   * Environment variables for the server. Besides these, it inherits only a few, such as `PATH` and `HOME`. With a
   * value `{ credential: name }`, each credential gets a process of its own.
   */
  env?: Record<string, Value | CredentialRef | undefined>;
  /** A file of `NAME=value` lines with more variables, below those of `env`. Its path starts at the config's folder. */
  envFile?: string;
  /** The server's working folder. Default: the config file's folder. */
  cwd?: string;
  url?: undefined;
};

type HttpOptions = {
  /** The address of a server that speaks streamable HTTP. */
  url: string;
  /**
   * Headers for every request, such as `Authorization`. With a value `{ credential: name }`, each credential gets a
   * connection of its own.
   */
  headers?: Record<string, Value | CredentialRef | undefined>;
  command?: undefined;
};

type ServerOptions = (StdioOptions | HttpOptions) & {
  /** Offers only these tools, named as the server names them. Default: all. */
  include?: readonly string[];
  /** Leaves out these tools, named as the server names them. */
  exclude?: readonly string[];
  /**
   * Shows tools' arguments and results to customers, whose permission is `chat`: those of all, or of these, named as the
   * server names them. Default: false.
   */
  visible?: boolean | readonly string[];
  /** Text to put before each tool's name, separator included, as in `github_`. Default: none. */
  prefix?: string;
  /**
   * Whether the server sends only text that you trust. If so, the model is given the server's instructions. If not, it
   * is not, and results are marked as untrusted. Default: false.
   */
  trusted?: boolean;
  /** How long a call may go without a result or a report of progress. Default: 60 seconds. */
  timeoutMs?: number;
  /** How long a call may take in all, however much progress it reports. Default: 60 times `timeoutMs`. */
  totalTimeoutMs?: number;
  /** The time limit for starting the server, connecting and listing its tools. Default: 60 seconds. */
  startTimeoutMs?: number;
  /** For a server with a `{ credential }`: how many connections may be open. Default: 100, or 16 processes. */
  maxConnections?: number;
};

/** What `mcp()` takes: a name, and either a `command` or a `url`. */
export type McpOptions = ServerOptions & {
  /** Names the server in errors and logs. */
  name: string;
};

const types = [...transports.stdio, ...transports.http] as const;

type EntryOptions = Partial<Record<(typeof ignoredKeys)[number], unknown>> & {
  /** The transport. It need not be given, but must agree with `command` or `url`. */
  type?: (typeof types)[number];
  /** Another name for `type`. */
  transport?: (typeof types)[number];
  /** Leaves the server out. */
  disabled?: boolean;
};

/** MCP servers by name, in the form that other MCP clients use in their config files. */
export type McpServers = Record<string, (ServerOptions & EntryOptions) | { disabled: true }>;

const text = textual(
  z
    .string()
    .refine((value) => !value.includes("\0"), "this must not hold a null character.")
    // Without this check, a server would be given an editor's placeholder as its API key.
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

/** Not a union, whose error could not say what is wrong with the form that was meant. */
function orCredential(plain: z.ZodType<string | undefined>): z.ZodType<string | CredentialRef | undefined> {
  return z.unknown().transform((value, context) => {
    const { data, error } = (isRecord(value) ? credentialRef : plain).safeParse(value, { error: reword });
    for (const issue of error?.issues ?? []) context.addIssue({ ...issue });
    return data;
  });
}

const fields = z
  .strictObject({
    command: z.string().trim().min(1),
    args: z.array(text),
    env: z.record(z.string(), orCredential(text.nullish().transform((value) => value ?? undefined))),
    envFile: z.string().min(1),
    cwd: z.string().min(1),
    url: z.string().refine(isWebAddress, "this must be a web address, as in https://example.com/mcp."),
    headers: z
      .record(z.string(), orCredential(headerValue.optional()))
      .refine(
        (headers) => Object.keys(headers).every((name) => /^[\w!#$%&'*+.^`|~-]+$/.test(name)),
        "a header's name must not hold spaces or colons.",
      ),
    include: z.array(z.string()),
    exclude: z.array(z.string()),
    visible: z.union([flag, z.array(z.string())], "give true, false or a list of the server's tools."),
    prefix: z.string().regex(/^[\p{L}\p{N}_.:/-]{0,64}$/u, "use up to 64 letters, digits and _ - . : /"),
    trusted: flag,
    timeoutMs: positive,
    totalTimeoutMs: positive,
    startTimeoutMs: positive,
    maxConnections: count,
  })
  .partial();

/** One server's options, once checked. */
export type CheckedServer = z.output<typeof fields>;

export function usesCredentials({ headers, env }: CheckedServer): boolean {
  return Object.values({ ...headers, ...env }).some(isCredentialRef);
}

function checkTransport(server: CheckedServer & { type?: string; disabled?: boolean }, context: z.RefinementCtx): void {
  if (server.disabled) return;
  const refuse = (message: string, ...path: string[]): void => context.addIssue({ code: "custom", message, path });
  const isHttp = server.url !== undefined;
  const kind = isHttp ? "url" : "command";
  const misplaced = isHttp ? (["args", "env", "envFile", "cwd"] as const) : (["headers"] as const);
  const stray = misplaced.find((key) => Object.keys(server[key] ?? {}).length > 0);
  if (isHttp === (server.command !== undefined)) refuse("give either a command or a url.");
  else if (stray) refuse(`this does not apply to a server with a ${kind}.`, stray);
  else if (server.type && transports.http.some((name) => name === server.type) !== isHttp) {
    refuse(`this does not fit a server with a ${kind}.`, "type");
  } else if (server.maxConnections && !usesCredentials(server)) {
    refuse("this applies only to a server with a { credential }. Any other has one connection.", "maxConnections");
  }
}

export const mcpOptionsSchema = fields.extend({ name: identifier }).superRefine(checkTransport);

const type = z.enum(types, {
  error: ({ input }) =>
    input === "sse"
      ? 'the older SSE transport is not supported. Use "http" with the streamable HTTP address, which often ends in /mcp.'
      : undefined,
});

const entryOptions = fields.extend({ type: type.optional(), disabled: flag.optional() }).superRefine(checkTransport);

/** Checks an entry in any client's terms. A problem is reported under the key that the user wrote. */
function checkEntry(entry: unknown, context: z.RefinementCtx): z.output<typeof entryOptions> {
  const { options, paths } = translateEntry(entry, context);
  const { data, error } = entryOptions.safeParse(options, { error: reword });
  for (const issue of error?.issues ?? []) {
    const [option, ...inner] = issue.path;
    const written = paths?.get(option);
    context.addIssue({ ...issue, path: written ? [...written, ...inner] : issue.path });
  }
  return data ?? z.NEVER;
}

/** Checks servers by name. Its output is valid input too, because an agent's options can be checked more than once. */
export const mcpServersSchema = z.record(identifier, z.unknown().transform(checkEntry));

export type CheckedServers = z.output<typeof mcpServersSchema>;

const byName = "give servers by name, as in { files: { command, args } }, or the path of a JSON file.";

/**
 * The schema of an agent's `mcpServers`: servers by name, or the path of a JSON file. It explains the usual mistakes.
 */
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
