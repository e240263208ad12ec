import { messageOf, type Redactor, type Segment } from "@agent/contracts";
import { withDeadline } from "../deadline.ts";
import type { Metrics, Traces } from "./providers.ts";
import { hasProvider, otlpProtocol, type Protocol, type Signal, unusedVariables } from "./settings.ts";

/** Spans hold the content of prompts and results only if there is a `redactor` to clean it. */
export type TelemetryOptions = { version: string; redactor?: Redactor; onError(error: unknown): void };

const signals: Signal[] = ["TRACES", "METRICS"];

/** How long `close` waits for the last spans and metrics to be exported. */
const closingMs = 5_000;

/** Sends spans and metrics to the application's providers, or else over OTLP. With neither, it loads and reads nothing. */
export class Telemetry {
  readonly #options: TelemetryOptions;
  readonly #protocols: Partial<Record<Signal, Protocol>> = {};
  #traces: Promise<Traces> | undefined;
  #metrics: Promise<Metrics> | undefined;
  readonly #work = new Set<Promise<void>>();

  constructor(options: TelemetryOptions) {
    this.#options = options;
    const problems = new Set<string>();
    for (const signal of signals.filter((one) => !hasProvider(one))) {
      try {
        this.#protocols[signal] = otlpProtocol(signal, process.env);
      } catch (error) {
        problems.add(messageOf(error));
      }
      for (const one of unusedVariables(signal, process.env, Boolean(this.#protocols[signal]))) problems.add(one);
    }
    if (problems.size > 0) options.onError(new Error([...problems].join(" ")));
  }

  /** Exports, in the background, the segment that `read` gives. It never throws: failures go to `onError`. */
  record(read: () => Promise<Segment | undefined>): void {
    if (!signals.some((signal) => this.#protocols[signal] || hasProvider(signal))) return;
    const work = this.#record(read)
      .catch(this.#options.onError)
      .finally(() => this.#work.delete(work));
    this.#work.add(work);
  }

  async close(): Promise<void> {
    if (this.#work.size === 0 && !this.#traces && !this.#metrics) return;
    const closing = await withDeadline(closingMs, new AbortController().signal, async () => {
      await Promise.all(this.#work);
      const closed = await Promise.allSettled([this.#traces, this.#metrics].map(async (one) => (await one)?.close?.()));
      for (const one of closed) if (one.status === "rejected") this.#options.onError(one.reason);
    });
    if ("late" in closing) this.#options.onError(new Error("the receiver did not answer in time"));
  }

  async #record(read: () => Promise<Segment | undefined>): Promise<void> {
    const { version, redactor } = this.#options;
    const [segment, otel] = await Promise.all([read(), import("./providers.ts")]);
    if (!segment) return;
    const { TRACES, METRICS } = this.#protocols;
    if (TRACES && !hasProvider("TRACES")) this.#traces ??= otel.otlpTraces(TRACES, version);
    if (METRICS && !hasProvider("METRICS")) this.#metrics ??= otel.otlpMetrics(METRICS, version);
    otel.recordSpans(segment, { ...((await this.#traces) ?? otel.applicationTraces(version)), redactor });
    otel.recordMetrics(segment, ((await this.#metrics) ?? otel.applicationMetrics(version)).meter);
  }
}
