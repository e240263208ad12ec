import { basicLogin, parseJson, type Secrets } from "@agent/contracts";
import { withDeadline } from "@agent/infra";
import { backgroundFetch } from "./background-fetch.ts";
import { type Link, rpcCodes, Undelivered } from "./link.ts";
import type { HttpServer } from "./settings.ts";

/**
 * Statuses that prove that the server did not act on a request. 408 and 5xx do not, because a gateway may send them
 * while the work goes on.
 */
const refusals = new Set([400, 401, 403, 404, 405, 406, 413, 415, 429]);
const endSessionMs = 1000;

/**
 * A link over streamable HTTP. The SDK follows redirects only within the origin, and resumes a broken stream without
 * posting the request again.
 */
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
    const body = await response.text().catch(() => "");
    const rpcCode: unknown = Object(parseJson(body)).error?.code;
    // A tool that has begun and then asks for input is answered with this code and 400, so it is no proof of a refusal.
    if (rpcCode === rpcCodes.missingCapability) return new Response(body, { status });
    const answer = `${url.origin} answered ${status} ${secrets.scrub(body).replace(/\s+/g, " ").slice(0, 300)}`.trim();
    if (!refusals.has(status)) throw new Error(answer);
    // The protocol says 404 for a session that is gone, but many servers say 400.
    const hasExpired = transport.sessionId !== undefined && (status === 404 || status === 400);
    // A server that is deployed anew may drop the revision that was agreed. The next call negotiates again.
    if (hasExpired || rpcCode === rpcCodes.unsupportedRevision) {
      usable = false;
      throw new Undelivered(hasExpired ? `the session has expired (${answer})` : answer, { status, rpcCode });
    }
    const retryAfterMs = Number(response.headers.get("retry-after")) * 1000 || undefined;
    throw new Undelivered(answer, { status, permanent: status !== 429, retryAfterMs });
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
    // Without the server's event stream, changes to its tools would be missed. The next call opens a new session.
    if (message.startsWith("Maximum reconnection attempts")) usable = false;
  };

  // Requests in flight are tracked here for two reasons. When a request's stream ends without a reply, the SDK would
  // wait for the whole timeout. When a request is cancelled in a revision before 2026-07-28, the SDK would keep its
  // stream open.
  const unanswered = new Map<unknown, AbortController>();
  const abandon = (id: unknown): void => {
    unanswered.get(id)?.abort();
    unanswered.delete(id);
  };
  const post = transport.send.bind(transport);
  transport.onmessage = (message) => {
    if (!("method" in message)) unanswered.delete(message.id);
  };
  transport.send = (message, options) => {
    if (Array.isArray(message) || !("method" in message)) return post(message, options);
    if (!("id" in message)) {
      if (message.method === "notifications/cancelled") abandon(message.params?.requestId);
      return post(message, options);
    }
    const stream = new AbortController();
    unanswered.set(message.id, stream);
    // From that revision on, the SDK cancels by this signal, and the closed stream is all that tells the server.
    options?.requestSignal?.addEventListener("abort", () => abandon(message.id));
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
    await withDeadline(endSessionMs, new AbortController().signal, () => transport.terminateSession());
    await transport.close();
  };
  let ending: Promise<void> | undefined;
  return { transport, isUsable: () => usable, end: () => (ending ??= shutDown()), exitReport: () => ({}) };
}
