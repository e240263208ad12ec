import { lookup } from "node:dns";
import type { IncomingMessage } from "node:http";
import { isIP, type LookupFunction } from "node:net";
import type { Readable, Transform } from "node:stream";
import { clip, isToolError, messageOf, ToolError } from "@agent/contracts";
import { type AddressRule, hostOf } from "./address-rule.ts";

export type WebRequest = {
  url: URL;
  headers: Record<string, string>;
  /** With a body the request is a POST, and otherwise a GET. */
  body?: string;
};

/**
 * One request on a connection of its own, with no proxy and no redirect: either would reach an address that `admits`
 * has not seen. The caller must destroy the response.
 */
export async function send(request: WebRequest, admits: AddressRule, signal: AbortSignal): Promise<IncomingMessage> {
  const { url, body } = request;
  const isSecure = url.protocol === "https:";
  const [host, port] = [hostOf(url), Number(url.port || (isSecure ? 443 : 80))];
  const isAdmitted = (address: string): boolean => admits({ host, port, address });
  const refusal = (): ToolError =>
    new ToolError(
      `${clip(url.host, 100)} is not a public address, so it is not allowed. Use a public URL, or ask the user to add the host to the tool's allow option.`,
      { code: "address_refused" },
    );
  // Node calls `lookup` only for a host name, so an IP address has to be checked here.
  if (isIP(host) && !isAdmitted(host)) throw refusal();
  const checkedLookup: LookupFunction = (name, options, done) =>
    lookup(name, { ...options, all: true }, (error, found) => {
      const admitted = error ? [] : found.filter(({ address }) => isAdmitted(address));
      if (!admitted[0]) done(error ?? refusal(), []);
      else if (options.all) done(null, admitted);
      else done(null, admitted[0].address, admitted[0].family);
    });

  const client = isSecure ? await import("node:https") : await import("node:http");
  const headers = { "user-agent": "belay-agent", "accept-encoding": "gzip, br", ...request.headers };
  const method = body === undefined ? "GET" : "POST";
  return new Promise((resolve, reject) => {
    client
      .request(url, { method, headers, signal, agent: new client.Agent(), lookup: checkedLookup }, resolve)
      .on("error", reject)
      .on("close", () => reject(new Error("the connection closed without a reply")))
      .end(body);
  });
}

/** Reads and decompresses a body. `maxBytes` limits both the bytes that arrive and what they decompress to. */
export async function readBody(response: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const bytes = await collect(response, maxBytes);
  const coding = response.headers["content-encoding"]?.trim().toLowerCase() || "identity";
  if (coding === "identity" || bytes.length === 0) return bytes;
  const zlib = await import("node:zlib");
  const decompressors = new Map<string, () => Transform>([
    ["gzip", zlib.createGunzip],
    ["x-gzip", zlib.createGunzip],
    ["deflate", zlib.createInflate],
    ["br", zlib.createBrotliDecompress],
  ]);
  const decompressor = decompressors.get(coding)?.();
  if (!decompressor) throw new ToolError("The reply is compressed in a way that cannot be read. Try another source.");
  return collect(decompressor.end(bytes), maxBytes);
}

async function collect(stream: Readable, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxBytes) {
      const message = `The reply is over the limit of ${maxBytes} bytes. Try a smaller one.`;
      throw new ToolError(message, { code: "too_large" });
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

const transientCodes = new Set(["ECONNRESET", "EPIPE", "ETIMEDOUT", "EAI_AGAIN"]);

/** Runs `exchange` under one deadline, however slowly bytes arrive. Rejects with a `ToolError`, unless `outer` aborts. */
export async function withinTime<T>(
  timeoutMs: number,
  outer: AbortSignal,
  exchange: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), timeoutMs);
  try {
    return await exchange(AbortSignal.any([outer, deadline.signal]));
  } catch (cause) {
    outer.throwIfAborted();
    if (isToolError(cause)) throw cause;
    if (deadline.signal.aborted) {
      const message = `The reply took longer than the limit of ${timeoutMs} ms. Try later, or try another source.`;
      throw new ToolError(message, { code: "too_slow" });
    }
    const { code = messageOf(cause) } = cause as NodeJS.ErrnoException;
    const why = code === "ENOTFOUND" ? "there is no such host" : code;
    throw new ToolError(`The request failed (${why}). Check the address, or try another source.`, {
      class: transientCodes.has(code) ? "transient" : "correctable",
      cause,
    });
  } finally {
    clearTimeout(timer);
  }
}

/** Whether an HTTP status means that the same request may succeed later. */
export const isBusy = (status: number): boolean => status === 429 || status >= 500;
