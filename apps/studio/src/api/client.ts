import { isRecord, parseJson } from "@agent/contracts";
import { channel } from "./channel.ts";
import { currentKey } from "./key.ts";
import { timedFetch } from "./timed-fetch.ts";

/** A failed request. Its `message` can be shown to the user, and its `status` is 0 if no reply came. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }

  /** Whether asking again, unchanged, could work. */
  get isTransient(): boolean {
    return this.status < 400 || this.status === 429 || this.status >= 500;
  }
}

/** Fires when this page has changed something on the server, or has learnt that what it shows is out of date. */
export const changes = channel();
/** Fires when the server refuses the key. */
export const keyRefusals = channel();
/** Fires after each request, with whether it got a reply of any kind. */
export const reachability = channel<boolean>();

export type Query = Record<string, string | number | undefined>;

/** A query string with its `?`, leaving out empty values. Empty if no value is left. */
export function queryText(query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return given.length === 0 ? "" : `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

/** The URL of an API route. It is relative, since the server may be mounted below a path prefix. */
export function address(segments: readonly (string | number)[], query: Query = {}): string {
  return `v1/${segments.map(encodeURIComponent).join("/")}${queryText(query)}`;
}

/** `extraMs` is added to the time that the server has to begin its reply, for work that is known to take long. */
type Patience = { extraMs?: number };
type Options = Patience & { method?: string; body?: string; headers?: Record<string, string>; signal?: AbortSignal };

/** A slow connection sends about this many bytes in a millisecond. */
const slowUploadRate = 50;

/**
 * Sends a request with the user's key. Throws an `ApiError` unless the response is a success. If the server falls
 * silent, the request fails, or the reading of its body does.
 */
export async function send(url: string, { extraMs = 0, ...options }: Options): Promise<Response> {
  const key = currentKey();
  const headers = { ...options.headers, ...(key && { authorization: `Bearer ${key}` }) };
  const uploadMs = (options.body?.length ?? 0) / slowUploadRate;
  const response = await timedFetch(url, { ...options, headers, cache: "no-store" }, extraMs + uploadMs).catch(() => {
    if (!options.signal?.aborted) reachability.emit(false);
    const advice = options.method === "POST" ? "It may still have done this. Check, and try again." : "Try again.";
    throw new ApiError(0, `The server did not reply. ${advice}`);
  });
  reachability.emit(true);
  if (response.ok) return response;
  if (response.status === 401) keyRefusals.emit();
  const body = parseJson(await response.text().catch(() => ""));
  const message = isRecord(body) && isRecord(body.error) ? body.error.message : undefined;
  throw new ApiError(response.status, typeof message === "string" ? message : `The server replied ${response.status}.`);
}

export async function get<Value>(url: string, signal?: AbortSignal): Promise<Value> {
  return (await send(url, { signal })).json();
}

export async function post<Value>(url: string, body: object = {}, patience: Patience = {}): Promise<Value> {
  const headers = { "content-type": "application/json" };
  try {
    return await (await send(url, { ...patience, method: "POST", headers, body: JSON.stringify(body) })).json();
  } finally {
    // The page reloads its data after a refusal too, since that often means that the data is out of date.
    changes.emit();
  }
}

/** Turns any error into an `ApiError`. One that is not already came from reading the body of a successful response. */
export function asApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  return new ApiError(200, `The server's reply could not be read: ${error instanceof Error ? error.message : error}`);
}
