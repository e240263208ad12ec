import type { ClientRequest, IncomingHttpHeaders, IncomingMessage } from "node:http";
import { BelayError, isBelayError, messageOf } from "@agent/contracts";
import { replyTooLong } from "../check-reply.ts";
import { type Connector, connectorFor } from "./connect.ts";

export type Endpoint = {
  /** Names the model in errors. */
  label: string;
  url: URL;
  headers: Record<string, string>;
  proxy?: URL;
  idleTimeoutMs: number;
};

export type HttpFailure = { status: number; headers: IncomingHttpHeaders; body: string };

export const defaultIdleTimeoutMs = 120_000;

/** With the framing, which can outweigh the content many times. */
const longestBody = 100_000_000;
const longestErrorBody = 100_000;

/** A server that closes a kept connection does so at once. One that drops it later may have been at work, and charging. */
const staleWithinMs = 2000;

/**
 * Posts JSON and passes a 2xx body to `read` as it arrives, until it ends or `read` returns true.
 * Resolves with the response if its status is another. Rejects with what `read` throws, or a `BelayError`.
 */
export async function post(
  endpoint: Endpoint,
  body: string,
  signal: AbortSignal,
  read: (text: string) => boolean,
): Promise<HttpFailure | undefined> {
  const send = await connectorFor(endpoint.url, endpoint.proxy);
  return exchange(endpoint, { send, body, signal, read, mayResend: true });
}

type Exchange = { send: Connector; body: string; signal: AbortSignal; read(text: string): boolean; mayResend: boolean };

function exchange(endpoint: Endpoint, sent: Exchange): Promise<HttpFailure | undefined> {
  const { label, url, idleTimeoutMs } = endpoint;
  const { send, body, signal, read } = sent;

  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const bytes = Buffer.from(body);
    const headers = { ...endpoint.headers, "content-type": "application/json", "content-length": bytes.length };
    const request = send(url, { method: "POST", headers });
    let resendUntil = sent.mayResend ? Date.now() + staleWithinMs : 0;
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
    const idle = setTimeout(() => fail(fellSilent(label, idleTimeoutMs)), idleTimeoutMs);
    const broken = (error: unknown): void => fail(connectionError(error, endpoint));

    signal.addEventListener("abort", abort);
    request.on("error", (error: NodeJS.ErrnoException) => {
      const wasClosed = request.reusedSocket && (error.code === "ECONNRESET" || error.code === "EPIPE");
      if (settled || !wasClosed || Date.now() > resendUntil) return broken(error);
      settle();
      resolve(exchange(endpoint, { ...sent, mayResend: false }));
    });
    // Otherwise the proxy's refusal would be read as the vendor's.
    request.on("proxyConnect", ({ statusCode }: { statusCode: number }) => {
      if (statusCode !== 200) fail(proxyRefusal(statusCode, endpoint));
    });
    request.on("response", (response) => {
      resendUntil = 0;
      const status = response.statusCode ?? 0;
      if (status === 407) return fail(proxyRefusal(status, endpoint));
      const failure = status >= 300 ? { status, headers: response.headers, body: "" } : undefined;
      const finish = (): void => {
        if (settled) return;
        settle();
        drain(request, response);
        resolve(failure);
      };
      let received = 0;
      idle.refresh();
      response.setEncoding("utf8");
      response.on("error", failure ? finish : broken);
      response.on("end", finish);
      response.on("data", (text: string) => {
        if (settled) return;
        idle.refresh();
        received += text.length;
        try {
          if (received > longestBody) throw replyTooLong(label);
          if (failure) failure.body += text;
          if (failure ? received > longestErrorBody : read(text)) finish();
        } catch (error) {
          fail(error);
        }
      });
    });
    request.end(bytes);
  });
}

/** Lets the end of a response arrive, so that its connection is reused, but does not wait long for it. */
function drain(request: ClientRequest, response: IncomingMessage): void {
  if (response.complete) return;
  const timer = setTimeout(() => request.destroy(), 1000);
  response.once("close", () => clearTimeout(timer));
}

export function fellSilent(label: string, idleTimeoutMs: number): BelayError {
  const message = `Model "${label}" sent nothing for ${idleTimeoutMs} ms. If it is just slow, raise its idleTimeoutMs.`;
  return new BelayError("idle_timeout", message, { class: "transient" });
}

function proxyRefusal(status: number, { label, url, proxy }: Endpoint): BelayError {
  const next = status === 407 ? "Put its user name and password in its address" : "Ask for the host to be allowed";
  const message = `The proxy${proxy ? ` at ${proxy.host}` : ""} answered ${status} for model "${label}". ${next}, or add ${url.hostname} to NO_PROXY.`;
  return new BelayError("connection_failed", message, {
    class: status >= 500 || status === 429 ? "transient" : "fatal",
  });
}

function connectionError(cause: unknown, { label, url, proxy }: Endpoint): BelayError {
  if (isBelayError(cause)) return cause;
  const detail = (cause as NodeJS.ErrnoException).code ?? messageOf(cause);
  const untrusted = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(detail);
  const next = untrusted
    ? "If you trust its certificate, name the issuer's file in NODE_EXTRA_CA_CERTS."
    : "Check your network, the baseUrl and that the server is running.";
  const message = `The connection to model "${label}" at ${url.origin}${proxy ? ` through the proxy at ${proxy.host}` : ""} failed (${detail}). ${next}`;
  return new BelayError("connection_failed", message, { class: untrusted ? "fatal" : "transient", cause });
}
