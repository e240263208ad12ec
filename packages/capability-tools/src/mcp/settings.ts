export type StdioServer = { command: string; args: readonly string[]; env: Record<string, string>; cwd?: string };
export type HttpServer = { url: string; headers: Record<string, string> };

/** Already valid, and with the defaults filled in. */
export type McpSettings = {
  name: string;
  server: StdioServer | HttpServer;
  /** By the server's own names. */
  include?: readonly string[];
  exclude: readonly string[];
  prefix: string;
  trusted: boolean;
  timeoutMs: number;
  startTimeoutMs: number;
};
