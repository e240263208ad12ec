import type { ClientRequest, IncomingHttpHeaders, IncomingMessage } from "node:http";
import { BelayError, isBelayError, messageOf } from "@agent/contracts";
import { replyTooLong } from "../check-reply.ts";
import { connectorFor } from "./connect.ts";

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

/**
 * The longest response body, in characters. It includes the stream's framing, which can be many times the size of the
 * content.
 */
const maxBodyLength = 100_000_000;
const maxErrorLength = 100_000;

/**
 * A request that fails on a reused connection within this time is sent again: the server had already closed the
 * connection. After a later failure the server may have been working, and charging, so the failure is reported.
 */
const staleWithinMs = 2000;

/**
 * Posts JSON, and passes a 2xx body to `read` as it arrives, until the body ends or `read` returns true. For any other
 * status, it resolves with the response. It rejects with what `read` throws, or with a `BelayError`.
 * A `body` may be given in pieces. Without one, it makes a GET request. `mayResend` is false for a request that is already being sent again.
 */
export async function post(
  endpoint: Endpoint,
  body: string | readonly string[] | undefined,
  signal: AbortSignal,
  read: (text: string) => boolean,
  mayResend = true,
): Promise<HttpFailure | undefined> {
  const { label, url, proxy, idleTimeoutMs } = endpoint;
  const send = await connectorFor(url, proxy);

  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const pieces = [body ?? ""].flat().map((piece) => Buffer.from(piece));
    const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
    const headers = { "content-type": "application/json", ...endpoint.headers, "content-length": length };
    const request = send(url, { method: body === undefined ? "GET" : "POST", headers });
    let resendUntil = mayResend ? Date.now() + staleWithinMs : 0;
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
    const idle = setTimeout(() => fail(idleTimeoutError(label, idleTimeoutMs)), idleTimeoutMs);
    const broken = (error: unknown): void => fail(connectionError(error, endpoint));

    signal.addEventListener("abort", abort);
    request.on("error", (error: NodeJS.ErrnoException) => {
      const wasClosed = request.reusedSocket && (error.code === "ECONNRESET" || error.code === "EPIPE");
      if (settled || !wasClosed || Date.now() > resendUntil) return broken(error);
      settle();
      resolve(post(endpoint, body, signal, read, false));
    });
    // Without this check, a proxy's refusal to open the tunnel would be read as the vendor's response.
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
          if (received > maxBodyLength) throw replyTooLong(label);
          if (failure) failure.body += text;
          if (failure ? received > maxErrorLength : read(text)) finish();
        } catch (error) {
          fail(error);
        }
      });
    });
    for (const piece of pieces.slice(0, -1)) request.write(piece);
    request.end(pieces.at(-1));
  });
}

/** Lets the end of a response arrive, so that its connection is reused, but does not wait long for it. */
function drain(request: ClientRequest, response: IncomingMessage): void {
  if (response.complete) return;
  const timer = setTimeout(() => request.destroy(), 1000);
  response.once("close", () => clearTimeout(timer));
}

export function idleTimeoutError(label: string, idleTimeoutMs: number): BelayError {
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
