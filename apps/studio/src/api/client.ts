import { isRecord, parseJson } from "@agent/contracts";
import { channel } from "./channel.ts";
import { currentKey } from "./key.ts";

/** `message` is fit to show. `status` is 0 if no reply came. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }

  /** Whether asking again, unchanged, could work. */
  get isPassing(): boolean {
    return this.status < 400 || this.status === 429 || this.status >= 500;
  }
}

/** This page has changed something on the server, or learnt that it is out of date. */
export const changes = channel();
/** The server no longer takes the key. */
export const refusals = channel();
/** Whether the latest request got a reply of any kind. */
export const contacts = channel<boolean>();

export type Query = Record<string, string | number | undefined>;

/** Without the empty values, and with its `?` if any are left. */
export function queryText(query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return given.length === 0 ? "" : `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

/** Relative, since the server may be mounted below a prefix. */
export function address(segments: readonly (string | number)[], query: Query = {}): string {
  return `v1/${segments.map(encodeURIComponent).join("/")}${queryText(query)}`;
}

type Options = { method?: string; body?: string; headers?: Record<string, string>; signal?: AbortSignal };

/** Resolves only with a success. */
export async function send(url: string, options: Options): Promise<Response> {
  const key = currentKey();
  const headers = { ...options.headers, ...(key && { authorization: `Bearer ${key}` }) };
  const response = await fetch(url, { ...options, headers, cache: "no-store" }).catch(() => {
    if (!options.signal?.aborted) contacts.tell(false);
    throw new ApiError(0, "The server did not reply. Try again.");
  });
  contacts.tell(true);
  if (response.ok) return response;
  if (response.status === 401) refusals.tell();
  const body = parseJson(await response.text().catch(() => ""));
  const message = isRecord(body) && isRecord(body.error) ? body.error.message : undefined;
  throw new ApiError(response.status, typeof message === "string" ? message : `The server replied ${response.status}.`);
}

export async function get<Value>(url: string, signal?: AbortSignal): Promise<Value> {
  return (await send(url, { signal })).json();
}

export async function post<Value>(url: string, body: object = {}): Promise<Value> {
  const headers = { "content-type": "application/json" };
  try {
    return await (await send(url, { method: "POST", headers, body: JSON.stringify(body) })).json();
  } finally {
    // A refusal, too, often means that what is shown is old.
    changes.tell();
  }
}

/** Any other error came from reading a reply that began well. */
export function asApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  return new ApiError(200, `The server's reply could not be read: ${error instanceof Error ? error.message : error}`);
}
