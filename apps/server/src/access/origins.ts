import { BelayError } from "@agent/contracts";

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

/**
 * Guards against DNS rebinding: any site can point its own name at 127.0.0.1, and only the Host header shows that it
 * has.
 */
export function assertHost(headers: Headers, others: readonly string[] = []): void {
  const host = (headers.get("host") ?? "").replace(/:\d+$/, "").toLowerCase();
  if (isLoopback(host) || others.includes(host)) return;
  throw new BelayError(
    "bad_host",
    "This server answers only to localhost. To reach it by another name, add that to server.hosts.",
  );
}

/**
 * Refuses requests from pages on other origins. CORS alone would not, since a browser submits a form or opens a
 * WebSocket without a preflight.
 */
export function assertOrigin(
  { headers, url }: Pick<Request, "headers" | "url">,
  allowed: readonly string[] = [],
): void {
  const origin = headers.get("origin");
  if (origin === null || allowed.includes(origin) || headers.get("sec-fetch-site") === "same-origin") return;
  if (URL.canParse(origin) && new URL(origin).host === (headers.get("host") ?? new URL(url).host).toLowerCase()) return;
  throw new BelayError(
    "bad_origin",
    "Pages on other origins may not call this server. To let one, add it to server.cors.",
  );
}
