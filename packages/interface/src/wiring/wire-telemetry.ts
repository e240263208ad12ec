import { type Logger, messageOf, type Secrets, type Store, version } from "@agent/contracts";
import { redactor, Telemetry } from "@agent/infra";
import { type EngineOptions, segmentTo } from "@agent/orchestration";
import type { RuntimeOptions } from "../options/runtime-options.ts";

export function wireTelemetry(
  options: RuntimeOptions["telemetry"],
  { store, secrets, logger }: { store: Store; secrets: Secrets; logger?: Logger },
): Pick<EngineOptions, "onRest"> & { close(): unknown } {
  if (options === false) return { close() {} };
  const asked = process.env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT ?? "";
  const { content = /^(true|span_only|span_and_event)$/i.test(asked.trim()) } = options ?? {};
  let hasWarned = false;
  const telemetry = new Telemetry({
    version,
    redactor: content ? redactor("credentials", secrets) : undefined,
    onError(cause) {
      const error = secrets.scrub(messageOf(Array.isArray(cause) ? cause[0] : cause));
      if (logger) logger.warn({ layer: "infrastructure", component: "telemetry", error }, "telemetry failed");
      else if (!hasWarned) process.emitWarning(`Belay's telemetry failed: ${error}`);
      hasWarned = true;
    },
  });
  return {
    onRest: (rest) => telemetry.record(() => segmentTo(store, rest, { withRequests: content })),
    close: () => telemetry.close(),
  };
}
