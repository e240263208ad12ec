export type StdioServer = { command: string; args: readonly string[]; env: Record<string, string>; cwd?: string };
export type HttpServer = { url: string; headers: Record<string, string> };

/** One MCP server's options, checked and with the defaults filled in. */
export type McpSettings = {
  name: string;
  server: StdioServer | HttpServer;
  /** `include`, `exclude` and `visible` hold the server's own names for its tools, without the prefix. */
  include?: readonly string[];
  exclude: readonly string[];
  visible: boolean | readonly string[];
  prefix: string;
  trusted: boolean;
  timeoutMs: number;
  totalTimeoutMs: number;
  startTimeoutMs: number;
};
