import { basicLogin, type Secrets } from "@agent/contracts";
import { withDeadline } from "@agent/infra";
import { backgroundFetch } from "./background-fetch.ts";
import { type Link, Undelivered } from "./link.ts";
import type { HttpServer } from "./settings.ts";

/** Given before a request is acted on. Not 408 or any 5xx, which a gateway may give while the work goes on. */
const refusals = new Set([400, 401, 403, 404, 405, 406, 413, 415, 429]);
const farewellMs = 1000;

/** Streamable HTTP. The SDK follows redirects only within the origin, and resumes a cut stream without posting again. */
export async function httpLink(server: HttpServer, secrets: Secrets): Promise<Link> {
  const { StreamableHTTPClientTransport } = await import("@modelcontextprotocol/client");
  const url = new URL(server.url);
  const headers = new Headers(server.headers);
  const login = basicLogin(url);
  if (login && !headers.has("authorization")) headers.set("authorization", `Basic ${login}`);
  url.username = "";
  url.password = "";
  let usable = true;

  const exchange = async (address: string | URL, init?: RequestInit): Promise<Response> => {
    const response = await backgroundFetch(address, init);
    const { status } = response;
    if (init?.method !== "POST" || status < 400) return response;
    const body = secrets.scrub(await response.text().catch(() => ""));
    const answer = `${url.origin} answered ${status} ${body.replace(/\s+/g, " ").slice(0, 300)}`.trim();
    if (!refusals.has(status)) throw new Error(answer);
    // The protocol says 404 for a session that is gone, but many servers say 400.
    if (transport.sessionId !== undefined && (status === 404 || status === 400)) {
      usable = false;
      throw new Undelivered(`the session has expired (${answer})`, { status });
    }
    const retryAfterMs = Number(response.headers.get("retry-after")) * 1000 || undefined;
    throw new Undelivered(answer, { status, lasting: status !== 429, retryAfterMs });
  };

  const transport = new StreamableHTTPClientTransport(url, {
    fetch: exchange,
    requestInit: { headers },
    redirectPolicy: "same-origin",
    reconnectionOptions: {
      initialReconnectionDelay: 200,
      reconnectionDelayGrowFactor: 2,
      maxReconnectionDelay: 1000,
      maxRetries: 3,
    },
    reconnectionScheduler(reconnect, delay) {
      const timer = setTimeout(reconnect, delay).unref();
      return () => clearTimeout(timer);
    },
  });
  transport.onerror = ({ message }) => {
    // Changes to the tools would go unheard from here on, so the next call starts afresh.
    if (message.startsWith("Maximum reconnection attempts")) usable = false;
  };

  // By itself the SDK waits out the timeout of a request whose stream has ended, and keeps a cancelled one's stream open.
  const unanswered = new Map<unknown, AbortController>();
  const post = transport.send.bind(transport);
  transport.onmessage = (message) => {
    if (!("method" in message)) unanswered.delete(message.id);
  };
  transport.send = (message, options) => {
    if (Array.isArray(message) || !("method" in message)) return post(message, options);
    if (!("id" in message)) {
      if (message.method === "notifications/cancelled") {
        unanswered.get(message.params?.requestId)?.abort();
        unanswered.delete(message.params?.requestId);
      }
      return post(message, options);
    }
    const stream = new AbortController();
    unanswered.set(message.id, stream);
    return new Promise((_, reject) => {
      const fail = (error: unknown): void => {
        if (unanswered.delete(message.id)) reject(error);
      };
      const onRequestStreamEnd = (): void => fail(new Error("the connection was lost"));
      post(message, { ...options, requestSignal: stream.signal, onRequestStreamEnd }).catch(fail);
    });
  };

  const shutDown = async (): Promise<void> => {
    usable = false;
    await withDeadline(farewellMs, new AbortController().signal, () => transport.terminateSession());
    await transport.close();
  };
  let ending: Promise<void> | undefined;
  return { transport, isUsable: () => usable, end: () => (ending ??= shutDown()), lastWords: () => ({}) };
}
