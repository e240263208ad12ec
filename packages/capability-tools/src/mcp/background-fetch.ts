import type { IncomingMessage } from "node:http";
import { Readable } from "node:stream";
import { messageOf } from "@agent/contracts";
import { Undelivered } from "./link.ts";

/**
 * The part of `fetch` that the MCP SDK needs. Unlike the global one, it does not keep this process alive, has no
 * timeouts of its own and follows no redirect. It rejects with `Undelivered` if the request was never sent.
 */
export async function backgroundFetch(address: string | URL, init: RequestInit = {}): Promise<Response> {
  const url = new URL(address);
  const isSecure = url.protocol === "https:";
  const { request } = isSecure ? await import("node:https") : await import("node:http");
  const { method, signal } = init;
  const headers = Object.fromEntries(new Headers(init.headers));
  signal?.throwIfAborted();

  const message = await new Promise<IncomingMessage>((resolve, reject) => {
    let connected = false;
    // A new connection each time: when a reused one breaks, nobody can tell whether the server had read the request.
    const outgoing = request(url, { method, headers, agent: false }, resolve);
    const abort = (): void => void outgoing.destroy();
    signal?.addEventListener("abort", abort);
    outgoing.on("close", () => signal?.removeEventListener("abort", abort));
    outgoing.on("socket", (socket) => {
      socket.unref().once(isSecure ? "secureConnect" : "connect", () => {
        connected = true;
      });
    });
    outgoing.on("error", (error: NodeJS.ErrnoException) => {
      const detail = error.code ?? messageOf(error);
      if (connected) reject(new Error(`the connection was lost (${detail})`));
      else reject(new Undelivered(`${url.origin} cannot be reached (${detail})`));
    });
    outgoing.end(init.body ?? undefined);
  });
  return responseOf(message);
}

function responseOf(message: IncomingMessage): Response {
  const status = message.statusCode ?? 500;
  const headers = Object.entries(message.headers).map(([name, value]): [string, string] => [name, String(value)]);
  if (![204, 205, 304].includes(status)) return new Response(Readable.toWeb(message), { status, headers });
  message.resume();
  return new Response(null, { status, headers });
}
