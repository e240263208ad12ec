import { BelayError } from "@agent/contracts";

export type Signal = "TRACES" | "METRICS";
export type Protocol = "http/protobuf" | "http/json";
type Env = Record<string, string | undefined>;

/**
 * The protocol in which the standard OTEL_* variables ask for a signal to be exported. Undefined if they do not ask for
 * it.
 */
export function otlpProtocol(signal: Signal, env: Env): Protocol | undefined {
  const read = (name: string): string | undefined => env[name]?.trim().toLowerCase() || undefined;
  const exporters = read(`OTEL_${signal}_EXPORTER`)?.split(/\s*,\s*/);
  const endpoint = read(`OTEL_EXPORTER_OTLP_${signal}_ENDPOINT`) ?? read("OTEL_EXPORTER_OTLP_ENDPOINT");
  if (read("OTEL_SDK_DISABLED") === "true" || !(exporters ? exporters.includes("otlp") : endpoint)) return undefined;
  const protocol =
    read(`OTEL_EXPORTER_OTLP_${signal}_PROTOCOL`) ?? read("OTEL_EXPORTER_OTLP_PROTOCOL") ?? "http/protobuf";
  if (protocol === "http/protobuf" || protocol === "http/json") return protocol;
  const message = `Telemetry is not exported: Belay speaks OTLP over HTTP, not "${protocol}". Set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf, or register an OpenTelemetry SDK of your own.`;
  throw new BelayError("invalid_config", message);
}

/**
 * Whether the application has registered an OpenTelemetry provider. It reads the API's global directly, so that the API
 * need not be loaded.
 */
export function hasProvider(signal: Signal): boolean {
  const registered = Reflect.get(globalThis, Symbol.for("opentelemetry.js.api.1"));
  return Boolean(registered?.[signal === "TRACES" ? "trace" : "metrics"]);
}
