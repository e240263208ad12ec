import { metrics, trace } from "@opentelemetry/api";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { expect, it, onTestFinished, vi } from "vitest";
import { Telemetry } from "./telemetry.ts";

const place = { first: 1, last: 2, at: "2030-01-01T00:00:00.000Z", until: "2030-01-01T00:00:02.000Z" };
const usage = { durationMs: 2000, inputTokens: 90, cachedInputTokens: 40, outputTokens: 7 };
const model = {
  type: "model",
  ...place,
  agent: "a",
  model: "google/g",
  modelVersion: "g-001",
  attempt: 1,
  usage,
  finish: "stop",
};
const error = { code: "blocked", message: "It quotes the user." };
const tree = {
  type: "run",
  ...place,
  runId: "r",
  agent: "a",
  status: "failed",
  error,
  activeMs: 2000,
  usage: { modelCalls: 1, toolCalls: 0 },
  nodes: [model],
};
const segment = { tree, traceId: "ab".repeat(16), session: "s", since: 0, startedAt: place.at };

it("reads nothing when nobody listens", async () => {
  const read = vi.fn();
  new Telemetry({ version: "1", onError() {} }).record(read);
  expect(read).not.toHaveBeenCalled();
});

it("uses the providers that the application has registered, even after it was made", async () => {
  const onError = vi.fn();
  const telemetry = new Telemetry({ version: "1", onError });
  const exporter = new InMemorySpanExporter();
  const reader = new (class extends MetricReader {})();
  trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }));
  metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));
  onTestFinished(() => void [trace.disable(), metrics.disable()]);
  telemetry.record(async () => segment);
  await telemetry.close();

  const [chat, run] = exporter.getFinishedSpans();
  expect([chat.spanContext().traceId, chat.duration, onError.mock.calls]).toEqual([segment.traceId, [2, 0], []]);
  expect(chat.attributes).toMatchObject({
    "gen_ai.provider.name": "gcp.gemini",
    "gen_ai.response.model": "g-001",
    "gen_ai.usage.input_tokens": 90,
    "gen_ai.usage.cache_read.input_tokens": 40,
  });
  expect([run.status, run.attributes["error.type"]]).toEqual([{ code: 2 }, "blocked"]);
  const [{ metrics: all }] = (await reader.collect()).resourceMetrics.scopeMetrics;
  expect(
    all.find(({ descriptor }) => descriptor.name === "gen_ai.client.inference.usage.output_tokens").dataPoints[0].value,
  ).toBe(7);
});

it("gives a call a span from when it started, and notes compactions and interrupts as events", async () => {
  const exporter = new InMemorySpanExporter();
  trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }));
  onTestFinished(() => trace.disable());
  const asked = { type: "interrupt", ...place, interrupt: { id: "i", kind: "approval", tool: "pay" } };
  const call = { type: "call", ...place, tool: "pay", status: "unknown", startedAt: "2030-01-01T00:00:01.500Z" };
  const nodes = [
    { type: "compaction", ...place, tokensBefore: 900, tokensAfter: 100 },
    { ...asked, interrupt: { id: "q", kind: "question" } },
    { ...call, nodes: [{ ...asked, answer: { type: "approve" } }] },
  ];
  const telemetry = new Telemetry({ version: "1", onError() {} });
  telemetry.record(async () => ({ ...segment, tree: { ...tree, nodes }, startedAt: "2030-01-01T00:00:01.000Z" }));
  await telemetry.close();

  const [tool, run] = exporter.getFinishedSpans();
  const eventsOf = (span) => span.events.map(({ name, attributes }) => [name, attributes]);
  expect([tool.duration, run.duration]).toEqual([
    [0, 500_000_000],
    [1, 0],
  ]);
  expect([tool.parentSpanContext.spanId, tool.attributes["error.type"]]).toEqual([
    run.spanContext().spanId,
    "unknown_outcome",
  ]);
  expect(eventsOf(tool)).toEqual([["belay.interrupt", { id: "i", kind: "approval", tool: "pay", state: "approve" }]]);
  expect(eventsOf(run)).toEqual([
    ["belay.compaction", { tokens_before: 900, tokens_after: 100 }],
    ["belay.interrupt", { id: "q", kind: "question", tool: "", state: "open" }],
  ]);
});

it.each([
  [{ OTEL_TRACES_EXPORTER: "otlp,zipkin" }, /OTEL_TRACES_EXPORTER names "zipkin"/],
  [{ OTEL_METRICS_EXPORTER: "prometheus" }, /OTEL_METRICS_EXPORTER names "prometheus"/],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: "localhost:4318" }, /OTEL_EXPORTER_OTLP_ENDPOINT is not an HTTP URL/],
  [
    { OTEL_TRACES_EXPORTER: "otlp", OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: "grpc" },
    /Set OTEL_EXPORTER_OTLP_TRACES_PROTOCOL/,
  ],
  [{ OTEL_TRACES_EXPORTER: "otlp", OTEL_TRACES_SAMPLER: "xray" }, /OTEL_TRACES_SAMPLER is "xray"/],
  [{ OTEL_METRICS_EXPORTER: "otlp", OTEL_METRIC_EXPORT_INTERVAL: "5s" }, /INTERVAL is "5s"/],
  [{ OTEL_CONFIG_FILE: "otel.yaml" }, /does not read OTEL_CONFIG_FILE/],
  [{ OTEL_TRACES_EXPORTER: "none", OTEL_METRICS_EXPORTER: "otlp", OTEL_METRIC_EXPORT_INTERVAL: "5000" }, undefined],
  [{ OTEL_TRACES_EXPORTER: "zipkin", OTEL_SDK_DISABLED: "true" }, undefined],
])("says once what it cannot honour of %j", (variables, message) => {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const said = [];
  new Telemetry({ version: "1", onError: (error) => said.push(error.message) });
  expect(said).toEqual(message ? [expect.stringMatching(message)] : []);
});
