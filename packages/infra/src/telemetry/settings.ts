import { BelayError } from "@agent/contracts";

export type Signal = "TRACES" | "METRICS";
export type Protocol = "http/protobuf" | "http/json";
type Env = Record<string, string | undefined>;

/** The variables that hold a count or a time. The SDK would replace any other value by its default, and say nothing. */
const numeric = /^OTEL_(BSP_\w+|METRIC_EXPORT_\w+|EXPORTER_OTLP_\w*TIMEOUT|\w+_LIMIT|TRACES_SAMPLER_ARG)$/;
const samplers = /^(parentbased_)?(always_on|always_off|traceidratio)$/;

/**
 * The protocol in which the standard OTEL_* variables ask for a signal to be exported. Undefined if they do not ask for
 * it. It throws if the signal cannot be sent as they ask.
 */
export function otlpProtocol(signal: Signal, env: Env): Protocol | undefined {
  const endpoint = otlpVariable(signal, "ENDPOINT", env);
  const exporters = exportersOf(signal, env);
  if (isDisabled(env) || !(exporters ? exporters.includes("otlp") : read(endpoint, env))) return undefined;
  const refusal = (why: string): BelayError => new BelayError("invalid_config", `Telemetry is not exported: ${why}`);
  const url = read(endpoint, env);
  if (url !== undefined && !(/^https?:\/\//.test(url) && URL.canParse(url)))
    throw refusal(`${endpoint} is not an HTTP URL. Write it as http://host:4318.`);
  const variable = otlpVariable(signal, "PROTOCOL", env);
  const protocol = read(variable, env) ?? "http/protobuf";
  if (protocol === "http/protobuf" || protocol === "http/json") return protocol;
  throw refusal(
    `Belay speaks OTLP over HTTP, not "${protocol}". Set ${variable} to http/protobuf, or register an OpenTelemetry SDK of your own.`,
  );
}

/** Says which OTEL_* variables Belay's own exporter of a signal would pass over, a sentence for each. */
export function unusedVariables(signal: Signal, env: Env, isExported: boolean): string[] {
  if (isDisabled(env)) return [];
  const ownSdk = "Register an OpenTelemetry SDK of your own for that.";
  const found = (exportersOf(signal, env) ?? [])
    .filter((name) => name !== "otlp" && name !== "none")
    .map((name) => `OTEL_${signal}_EXPORTER names "${name}", and Belay has only otlp. ${ownSdk}`);
  for (const name of ["OTEL_CONFIG_FILE", "OTEL_EXPERIMENTAL_CONFIG_FILE"])
    if (read(name, env)) found.push(`Belay does not read ${name}. ${ownSdk}`);
  if (!isExported) return found;
  const sampler = env.OTEL_TRACES_SAMPLER?.trim();
  if (sampler && !samplers.test(sampler))
    found.push(`OTEL_TRACES_SAMPLER is "${sampler}", which Belay lacks. ${ownSdk}`);
  for (const [name, value] of Object.entries(env))
    if (numeric.test(name) && !(Number(value) >= 0))
      found.push(`${name} is "${value}", and is not used. Give a number.`);
  return found;
}

function read(name: string, env: Env): string | undefined {
  return env[name]?.trim().toLowerCase() || undefined;
}

function isDisabled(env: Env): boolean {
  return read("OTEL_SDK_DISABLED", env) === "true";
}

function exportersOf(signal: Signal, env: Env): string[] | undefined {
  return read(`OTEL_${signal}_EXPORTER`, env)?.split(/\s*,\s*/);
}

/** The name of the signal's own variable if that is set, and otherwise of the one for all signals. */
function otlpVariable(signal: Signal, setting: string, env: Env): string {
  const own = `OTEL_EXPORTER_OTLP_${signal}_${setting}`;
  return read(own, env) ? own : `OTEL_EXPORTER_OTLP_${setting}`;
}

/**
 * Whether the application has registered an OpenTelemetry provider. It reads the API's global directly, so that the API
 * need not be loaded.
 */
export function hasProvider(signal: Signal): boolean {
  const registered = Reflect.get(globalThis, Symbol.for("opentelemetry.js.api.1"));
  return Boolean(registered?.[signal === "TRACES" ? "trace" : "metrics"]);
}
