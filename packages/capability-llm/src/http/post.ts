import type { ClientRequest, IncomingHttpHeaders, IncomingMessage } from "node:http";
import { BelayError, isBelayError, messageOf } from "@agent/contracts";

export type Endpoint = {
  /** Names the model in errors. */
  label: string;
  url: URL;
  headers: Record<string, string>;
  idleTimeoutMs: number;
};

export type HttpFailure = { status: number; headers: IncomingHttpHeaders; body: string };

const longestReply = 100_000_000;
const longestErrorBody = 100_000;

/**
 * Posts JSON and passes a 2xx body to `read` as it arrives, until it ends or `read` returns true.
 * Resolves with the response if its status is another. Rejects with what `read` throws, or a `BelayError`.
 * It uses `node:http` because `fetch` costs about twice the CPU for each request.
 */
export async function post(
  endpoint: Endpoint,
  body: string,
  signal: AbortSignal,
  read: (text: string) => boolean,
): Promise<HttpFailure | undefined> {
  const send = await senderFor(endpoint.url);
  signal.throwIfAborted();
  const { label, url, idleTimeoutMs } = endpoint;

  return new Promise((resolve, reject) => {
    const bytes = Buffer.from(body);
    const headers = { ...endpoint.headers, "content-type": "application/json", "content-length": bytes.length };
    const request = send(url, { method: "POST", headers });
    let settled = false;
    const settle = (): void => {
      settled = true;
      clearTimeout(idle);
      signal.removeEventListener("abort", abort);
    };
    const fail = (error: unknown): void => {
      if (settled) return;
      settle();
      request.destroy();
      reject(error);
    };
    const abort = (): void => fail(signal.reason);
    const idle = setTimeout(() => {
      const message = `Model "${label}" sent nothing for ${idleTimeoutMs} ms. If it is just slow, raise its idleTimeoutMs.`;
      fail(new BelayError("idle_timeout", message, { class: "transient" }));
    }, idleTimeoutMs);
    const broken = (error: unknown): void => fail(connectionError(error, endpoint));

    signal.addEventListener("abort", abort);
    request.on("error", broken);
    request.on("response", (response) => {
      const status = response.statusCode ?? 0;
      const failure = status >= 300 ? { status, headers: response.headers, body: "" } : undefined;
      const finish = (): void => {
        if (settled) return;
        settle();
        drain(request, response);
        resolve(failure);
      };
      let length = 0;
      idle.refresh();
      response.setEncoding("utf8");
      response.on("error", failure ? finish : broken);
      response.on("end", finish);
      response.on("data", (text: string) => {
        if (settled) return;
        idle.refresh();
        length += text.length;
        try {
          if (length > longestReply) throw tooLong(label);
          if (failure) failure.body += text;
          if (failure ? length > longestErrorBody : read(text)) finish();
        } catch (error) {
          fail(error);
        }
      });
    });
    request.end(bytes);
  });
}

type Sender = typeof import("node:http").request;
const senders: Record<string, Promise<Sender>> = {};

function senderFor({ protocol }: URL): Promise<Sender> {
  senders[protocol] ??= (protocol === "https:" ? import("node:https") : import("node:http")).then((m) => m.request);
  return senders[protocol];
}

/** Lets the end of a response arrive, so that its connection is reused, but does not wait long for it. */
function drain(request: ClientRequest, response: IncomingMessage): void {
  if (response.complete) return;
  const timer = setTimeout(() => request.destroy(), 1000);
  response.once("close", () => clearTimeout(timer));
}

function tooLong(label: string): BelayError {
  return new BelayError("reply_too_long", `Model "${label}" sent over 100 MB. Set its settings.maxOutputTokens.`);
}

function connectionError(cause: unknown, { label, url }: Endpoint): BelayError {
  if (isBelayError(cause)) return cause;
  const detail = (cause as NodeJS.ErrnoException).code ?? messageOf(cause);
  const untrusted = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(detail);
  const next = untrusted
    ? "If you trust its certificate, name the issuer's file in NODE_EXTRA_CA_CERTS."
    : "Check your network, the baseUrl and that the server is running.";
  const message = `The connection to model "${label}" at ${url.origin} failed (${detail}). ${next}`;
  return new BelayError("connection_failed", message, { class: untrusted ? "fatal" : "transient", cause });
}
