import type { Observed, Observer, RunEvent, ScopeCount } from "@agent/contracts";
import type { Hosted } from "@agent/interface/host";
import { Counter, exponentialBuckets, Gauge, Histogram, Registry } from "prom-client";
import type { Refusal } from "./errors.ts";
import { ScopeMetrics } from "./scope-metrics.ts";

export type StoreCounts = [queued: number, running: number, interrupts: number, runsByScope: ScopeCount[]];

/** Prometheus metrics of this process's requests and runs. No label's value but a scope's comes from a client or a model. */
export class Metrics {
  readonly observer: Observer = { onEvent: (event, about) => this.#onEvent(event, about) };
  readonly #registry = new Registry();
  readonly scopes = new ScopeMetrics(this.#registry);
  readonly #requests = this.#counter("http_requests", "Requests.", "method", "route", "status");
  readonly #latency = this.#seconds("http_request_duration", "Time until a response began.", "method", "route");
  readonly #errors = this.#counter(
    "errors",
    "Refused requests, failed attempts and failed runs.",
    "source",
    "class",
    "code",
  );
  readonly #runs = this.#counter("runs", "Top-level runs that ended or paused.", "agent", "status");
  readonly #steps = this.#counter("steps", "Replies of a model.", "agent");
  readonly #modelTime = this.#seconds("model_duration", "Attempts at a model.", "model", "status");
  readonly #tokens = this.#counter("model_tokens", "Tokens of steps.", "model", "type");
  readonly #cost = this.#counter("model_cost_usd", "The cost of steps whose price is known.", "model");
  readonly #calls = this.#counter("tool_calls", "Calls that ended.", "tool", "status");
  readonly #callTime = this.#seconds("tool_duration", "Calls that ended.", "tool");
  readonly #queue = this.#gauge("queue_depth", "The store's unfinished runs.", "status");
  readonly #interrupts = this.#gauge("open_interrupts", "The store's open interrupts.");
  readonly #streams = this.#gauge("open_streams", "Event streams and sockets.");
  /** The model of each attempt that is under way, by run. */
  readonly #models = new Map<string, string>();
  #toolNames = new Set<string>();

  /** Sets the agents and tools that the metrics are about. Call it again when they change. */
  watch(hosted: Hosted): void {
    this.#toolNames = new Set(hosted.toolNames());
    // Each series starts at zero, since Prometheus cannot compute a rate for a counter that first appears at one.
    for (const { name: agent } of hosted.agents())
      for (const status of ["done", "failed", "cancelled", "paused"]) this.#runs.inc({ agent, status }, 0);
  }

  countRequest(given: string, route: string, status: number, seconds: number): void {
    const method = /^(GET|POST|DELETE|OPTIONS|HEAD)$/.test(given) ? given : "other";
    this.#requests.inc({ method, route, status });
    this.#latency.observe({ method, route }, seconds);
  }

  countRefusal({ status, error: { code }, retryAfter }: Refusal): void {
    const lasting = status < 500 ? "correctable" : "fatal";
    this.#errors.inc({ source: "http", class: retryAfter ? "transient" : lasting, code });
  }

  /** The metrics in Prometheus's format. `counts` is missing if the store did not answer. */
  async response(streams: number, counts: StoreCounts | undefined): Promise<Response> {
    const [queued = NaN, running = NaN, interrupts = NaN] = counts ?? [];
    this.#queue.set({ status: "queued" }, queued);
    this.#queue.set({ status: "running" }, running);
    this.#interrupts.set(interrupts);
    this.#streams.set(streams);
    return new Response(await this.#registry.metrics(), { headers: { "content-type": this.#registry.contentType } });
  }

  #onEvent({ type, data, runId, parentRunId }: RunEvent, { agent }: Observed): void {
    if (type === "model.started") this.#models.set(runId, data.model);
    else if (type === "model.finished" || type === "model.failed") {
      const model = this.#models.get(runId) ?? "unknown";
      const { durationMs, inputTokens = 0, outputTokens = 0, costUsd } = data.usage;
      this.#models.delete(runId);
      this.#modelTime.observe({ model, status: type === "model.failed" ? "error" : "ok" }, durationMs / 1000);
      this.#tokens.inc({ model, type: "input" }, inputTokens);
      this.#tokens.inc({ model, type: "output" }, outputTokens);
      this.#cost.inc({ model }, costUsd ?? 0);
      if (type === "model.finished") this.#steps.inc({ agent });
      else this.#errors.inc({ source: "model", class: data.error.class, code: data.error.code });
    } else if (type === "tool.failed")
      this.#errors.inc({ source: "tool", class: data.error.class, code: data.error.code });
    else if (type === "tool.finished") {
      // Only known tools get a label of their own. A model can call any name, and a flow's steps can have any, which
      // would make series without end.
      const tool = this.#toolNames.has(data.tool) ? data.tool : "other";
      this.#calls.inc({ tool, status: data.isError ? "error" : "ok" });
      this.#callTime.observe({ tool }, data.durationMs / 1000);
    } else if (type === "run.finished" || type === "run.paused") {
      this.#models.delete(runId);
      if (parentRunId !== undefined) return;
      this.#runs.inc({ agent, status: type === "run.paused" ? "paused" : data.status });
      if (type === "run.finished" && data.status === "failed")
        this.#errors.inc({ source: "run", class: "fatal", code: data.error.code });
    }
  }

  #counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name: `belay_${name}_total`, help, labelNames, registers: [this.#registry] });
  }

  #gauge(name: string, help: string, ...labelNames: string[]): Gauge {
    return new Gauge({ name: `belay_${name}`, help, labelNames, registers: [this.#registry] });
  }

  #seconds(name: string, help: string, ...labelNames: string[]): Histogram {
    const buckets = exponentialBuckets(0.005, 2, 16);
    return new Histogram({ name: `belay_${name}_seconds`, help, labelNames, buckets, registers: [this.#registry] });
  }
}
