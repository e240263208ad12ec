import { randomBytes } from "node:crypto";
import { type Context, type Meter, metrics, ROOT_CONTEXT, TraceFlags, trace } from "@opentelemetry/api";
import type { Resource } from "@opentelemetry/resources";
import type { Protocol } from "./settings.ts";
import type { Tracing } from "./spans.ts";

export { recordMetrics } from "./metrics.ts";
export { recordSpans } from "./spans.ts";

type Closable = { close?(): Promise<void> };
export type Traces = Omit<Tracing, "redactor"> & Closable;
export type Metrics = { meter: Meter } & Closable;

const scope = "belay-agent";

/**
 * The id of a run's first span. It comes from the trace id, so that any process can name that span as the parent of a
 * later segment.
 */
const rootSpanId = (traceId: string): string => traceId.slice(16);

/**
 * Traces through the application's provider. The API can set a trace's id only through a parent span, so each top span
 * names a parent that is never sent.
 */
export function applicationTraces(version: string): Traces {
  const parentOf = (traceId: string): Context => {
    const unsent = { traceId, spanId: rootSpanId(traceId), traceFlags: TraceFlags.SAMPLED, isRemote: true };
    return trace.setSpanContext(ROOT_CONTEXT, unsent);
  };
  return { tracer: trace.getTracer(scope, version), parentOf };
}

export function applicationMetrics(version: string): Metrics {
  return { meter: metrics.getMeter(scope, version) };
}

/**
 * Traces through a provider of Belay's own, which is not registered globally. The SDK and the exporter read the other
 * OTEL_* variables themselves.
 */
export async function otlpTraces(protocol: Protocol, version: string): Promise<Traces> {
  const { BasicTracerProvider, BatchSpanProcessor } = await import("@opentelemetry/sdk-trace-base");
  const { OTLPTraceExporter } = await (protocol === "http/json"
    ? import("@opentelemetry/exporter-trace-otlp-http")
    : import("@opentelemetry/exporter-trace-otlp-proto"));
  // `parentOf` sets these just before a top span starts, so that the SDK gives that span the ids which Belay has chosen.
  let currentTraceId = "";
  let nextSpanId: string | undefined;
  const idGenerator = {
    generateTraceId: () => currentTraceId,
    generateSpanId(): string {
      const id = nextSpanId || randomBytes(8).toString("hex");
      nextSpanId = undefined;
      return id;
    },
  };
  // A segment's spans all end at once, and the usual queue of 2,048 would drop those of a large team.
  const maxQueueSize = Number(process.env.OTEL_BSP_MAX_QUEUE_SIZE) || 50_000;
  const spanProcessors = [new BatchSpanProcessor(new OTLPTraceExporter(), { maxQueueSize })];
  const provider = new BasicTracerProvider({ resource: await resource(), idGenerator, spanProcessors });
  const tracer = provider.getTracer(scope, version);
  return {
    tracer,
    parentOf(traceId, isFirst) {
      [currentTraceId, nextSpanId] = [traceId, rootSpanId(traceId)];
      // A later segment needs the first span as its parent. Starting that span again, and never ending it, gives its id
      // and its sampling decision.
      return isFirst ? ROOT_CONTEXT : trace.setSpan(ROOT_CONTEXT, tracer.startSpan("", {}, ROOT_CONTEXT));
    },
    close: () => provider.shutdown(),
  };
}

export async function otlpMetrics(protocol: Protocol, version: string): Promise<Metrics> {
  const { MeterProvider, PeriodicExportingMetricReader } = await import("@opentelemetry/sdk-metrics");
  const { OTLPMetricExporter } = await (protocol === "http/json"
    ? import("@opentelemetry/exporter-metrics-otlp-http")
    : import("@opentelemetry/exporter-metrics-otlp-proto"));
  const exportIntervalMillis = Number(process.env.OTEL_METRIC_EXPORT_INTERVAL) || 60_000;
  const exportTimeoutMillis = Math.min(exportIntervalMillis, Number(process.env.OTEL_METRIC_EXPORT_TIMEOUT) || 30_000);
  const exporter = new OTLPMetricExporter();
  const reader = new PeriodicExportingMetricReader({ exporter, exportIntervalMillis, exportTimeoutMillis });
  const provider = new MeterProvider({ resource: await resource(), readers: [reader] });
  return { meter: provider.getMeter(scope, version), close: () => provider.shutdown() };
}

async function resource(): Promise<Resource> {
  const { defaultResource, detectResources, envDetector, resourceFromAttributes, serviceInstanceIdDetector } =
    await import("@opentelemetry/resources");
  return defaultResource()
    .merge(resourceFromAttributes({ "service.name": "belay" }))
    .merge(detectResources({ detectors: [serviceInstanceIdDetector, envDetector] }));
}
