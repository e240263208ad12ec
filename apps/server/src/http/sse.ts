import { once } from "node:events";
import type { RunEvent } from "@agent/contracts";
import type { Access, Run } from "../access/access.ts";
import type { Refusal } from "../errors.ts";
import type { Service } from "../service.ts";

/** How often an idle stream says that it is alive, and how long a client may read nothing before it is dropped. */
const heartbeatMs = 15_000;
export const slowClientMs = 60_000;

/** One server-sent event. Compact JSON holds no line break, so nothing in the data can end the event early. */
export function frame(data: unknown, id?: string): string {
  return `${id === undefined ? "" : `id: ${id}\n`}data: ${JSON.stringify(data)}\n\n`;
}

/**
 * The last frame of a stream of events that has failed. After any failure but damage the client should rejoin, which it
 * does when the stream just closes.
 */
export function damageFrame(error: Refusal["error"]): string {
  return error.code === "journal_damaged" ? `event: error\n${frame({ error })}` : "";
}

/** The run's events, until it has an outcome or the signal aborts. Aborting does not affect the run. */
export async function* eventsOf(run: Run, after: string | undefined, signal: AbortSignal): AsyncGenerator<RunEvent> {
  if (signal.aborted) return;
  const events = run.events({ after });
  const leave = (): void => void events.return?.();
  signal.addEventListener("abort", leave);
  try {
    yield* events;
  } finally {
    signal.removeEventListener("abort", leave);
  }
}

type StreamOptions = {
  /** That of the request, whose reserved place the stream takes over. */
  access?: Access;
  headers?: Record<string, string>;
  failed?(error: Refusal["error"]): string;
  /** The stream has no end of its own, so a shutdown does not wait for it. */
  isEndless?: boolean;
};

/**
 * A stream of server-sent events. It asks for each frame only when the client has taken the previous one. If `frames`
 * throws, `failed` gives a last frame.
 */
export function sse(
  service: Service,
  frames: (signal: AbortSignal) => AsyncIterator<string>,
  { access, headers, failed, isEndless }: StreamOptions = {},
): Response {
  const over = new AbortController();
  const source = frames(over.signal);
  let idleSince: number | undefined = Date.now();
  service.countStream(over.signal, access);
  // A source that has given a frame and is not asked for the next would never see the signal, nor free what it holds.
  if (isEndless) over.signal.addEventListener("abort", () => void source.return?.().catch(() => {}));
  else void service.trackReply(once(over.signal, "abort"));
  const body = new ReadableStream<Uint8Array>(
    {
      start(controller) {
        // Proxies and clients pass on nothing, not even the headers, before the first bytes.
        controller.enqueue(Buffer.from(":\n\n"));
        const timer = setInterval(() => {
          if (idleSince === undefined) {
            if ((controller.desiredSize ?? -1) >= 0) controller.enqueue(Buffer.from(":\n\n"));
          } else if (Date.now() - idleSince >= slowClientMs) {
            over.abort();
            controller.error(new Error("The client has stopped reading."));
          }
        }, heartbeatMs).unref();
        over.signal.addEventListener("abort", () => clearInterval(timer));
      },
      async pull(controller) {
        idleSince = undefined;
        const next = await source.next().catch((thrown) => {
          const { error } = service.refusal(thrown, access);
          return { done: true, value: failed?.(error) };
        });
        if (over.signal.aborted) return;
        idleSince = Date.now();
        if (next.value) controller.enqueue(Buffer.from(next.value));
        if (!next.done) return;
        over.abort();
        controller.close();
      },
      cancel: () => over.abort(),
    },
    { highWaterMark: 0 },
  );
  const usual = {
    "content-type": "text/event-stream",
    "cache-control": "no-store, no-transform",
    "x-accel-buffering": "no",
  };
  return new Response(body, { headers: { ...usual, ...headers } });
}
