import { once } from "node:events";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, type Secrets } from "@agent/contracts";
import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/client";
import { type Link, Undelivered } from "./link.ts";
import { type ProcessTree, startTree } from "./process-tree.ts";
import type { StdioServer } from "./settings.ts";

type StdioContext = { baseDir: string; secrets: Secrets; onStderr(text: string): void };

const maxMessageBytes = 64 * 1024 * 1024;
const maxStderrChars = 2000;
/** How long to wait for output that is still in the pipes after the process has ended. */
const drainMs = 200;

/**
 * A link to a server in a child process. The SDK's own stdio transport is not used, because it keeps this process
 * alive, ends only its direct child, and hides the exit code.
 */
export async function stdioLink(server: StdioServer, { baseDir, secrets, onStderr }: StdioContext): Promise<Link> {
  const { ReadBuffer, serializeMessage } = await import("@modelcontextprotocol/client");
  const { getDefaultEnvironment } = await import("@modelcontextprotocol/client/stdio");
  const buffer = new ReadBuffer({ maxBufferSize: maxMessageBytes });
  let tree: ProcessTree | undefined;
  let drained: Promise<unknown> | undefined;
  let ending: Promise<void> | undefined;
  let askedToEnd = false;
  let exit: string | undefined;
  let tail = "";
  const stderr = secrets.stream((text) => {
    tail = (tail + text).slice(-maxStderrChars);
    onStderr(text);
  });

  const shutDown = async (): Promise<void> => {
    await tree?.end();
    const waiting = new AbortController();
    await Promise.race([drained, sleep(drainMs, undefined, waiting)]);
    waiting.abort();
    for (const pipe of tree?.child.stdio ?? []) pipe?.destroy();
    stderr.end();
    transport.onclose?.();
  };
  const lose = (): Promise<void> => (ending ??= shutDown());
  const end = (): Promise<void> => {
    if (!ending) askedToEnd = true;
    return lose();
  };

  const receive = (chunk: Buffer): void => {
    try {
      buffer.append(chunk);
    } catch {
      exit = `it sent a message of more than ${maxMessageBytes} bytes`;
      void end();
    }
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (message === null) return;
        transport.onmessage?.(message);
      } catch (error) {
        transport.onerror?.(new Error(messageOf(error)));
      }
    }
  };

  const transport: Transport = {
    async start() {
      if (ending) throw new Error("it was closed");
      const cwd = resolve(baseDir, server.cwd ?? ".");
      // spawn would report a missing folder as a missing command.
      if (!existsSync(cwd)) throw new Error(`its cwd, ${cwd}, does not exist`);
      tree = startTree(server.command, server.args, { cwd, env: { ...getDefaultEnvironment(), ...server.env } });
      const { child } = tree;
      drained = new Promise((done) => child.once("close", done));
      child.on("error", lose).on("exit", (code, signal) => {
        if (!askedToEnd) exit = signal ? `it was ended by ${signal}` : `it exited with code ${code}`;
        void lose();
      });
      await once(child, "spawn").catch(({ code }: NodeJS.ErrnoException) => {
        const remedy = /\s/.test(server.command) ? "put its arguments in args" : "install it, or give its full path";
        const problem = code === "ENOENT" ? `was not found; ${remedy}` : `cannot be run (${code})`;
        throw new Error(`the command "${server.command}" ${problem}`);
      });
      child.stdin.on("error", lose);
      child.stdout.on("data", receive).on("error", lose).on("end", lose);
      child.stderr.setEncoding("utf8").on("data", stderr.push).on("error", lose);
    },
    send: (message: JSONRPCMessage) =>
      new Promise((sent, failed) => {
        const undelivered = (): Undelivered => new Undelivered("its process has ended");
        if (!tree || ending) return failed(undelivered());
        tree.child.stdin.write(serializeMessage(message), (error?: NodeJS.ErrnoException | null) => {
          if (!error) sent();
          else failed(error.code === "EPIPE" ? undelivered() : error);
        });
      }),
    close: end,
  };
  return { transport, isUsable: () => !ending, end, exitReport: () => ({ exit, stderr: tail.trim() }) };
}
