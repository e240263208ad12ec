import { channel } from "./channel.ts";

/** Fires with true when the server has kept a request waiting for a while, and with false once it keeps none so. */
export const lateness = channel<boolean>();

/** After how long a silence a reply counts as late, and after how long it is given up. */
type Limits = { lateMs: number; lostMs: number };

const forReply: Limits = { lateMs: 5000, lostMs: 20_000 };
/** An event stream that has nothing to say sends a heartbeat every 15 seconds. */
const forStream: Limits = { lateMs: 25_000, lostMs: 40_000 };

let lateCount = 0;

/**
 * Like `fetch`, but it fails if the server falls silent, before the headers or anywhere in the body. The server has
 * `extraMs` more for the headers.
 */
export async function timedFetch(url: string, init: RequestInit, extraMs = 0): Promise<Response> {
  const timeout = new AbortController();
  const giveUp = (): void => timeout.abort(new Error("The server stopped in the middle of it."));
  const signal = init.signal ? AbortSignal.any([init.signal, timeout.signal]) : timeout.signal;
  const forHeaders = { lateMs: forReply.lateMs + extraMs, lostMs: forReply.lostMs + extraMs };
  const response = await within(forHeaders, fetch(url, { ...init, signal }), giveUp);
  // A browser gives a 204 an empty body, and refuses to make a 204 that has one.
  if (!response.body || response.status === 204) return response;

  const limits = response.headers.get("content-type")?.startsWith("text/event-stream") ? forStream : forReply;
  const reader = response.body.getReader();
  const body = new ReadableStream({
    async pull(controller) {
      const { done, value } = await within(limits, reader.read(), giveUp);
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: (reason) => reader.cancel(reason),
  });
  return new Response(body, response);
}

/** Waits for `pending`, which must reject once `giveUp` has been called. */
async function within<Value>({ lateMs, lostMs }: Limits, pending: Promise<Value>, giveUp: () => void): Promise<Value> {
  let isLate = false;
  const late = setTimeout(() => {
    isLate = true;
    lateness.emit(++lateCount > 0);
  }, lateMs);
  const lost = setTimeout(giveUp, lostMs);
  try {
    return await pending;
  } finally {
    clearTimeout(late);
    clearTimeout(lost);
    if (isLate) lateness.emit(--lateCount > 0);
  }
}
