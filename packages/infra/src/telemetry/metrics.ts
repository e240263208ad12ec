import { nodesIn, type Segment } from "@agent/contracts";
import type { Attributes, Meter } from "@opentelemetry/api";
import { aboutCall, aboutModel, aboutRun, tokensOf } from "./attributes.ts";

const buckets = {
  s: Array.from({ length: 16 }, (_, at) => 0.01 * 2 ** at),
  "{token}": Array.from({ length: 14 }, (_, at) => 4 ** at),
  "{call}": Array.from({ length: 8 }, (_, at) => 2 ** at),
};

/**
 * Records metrics for all that ended in the segment. Instruments are not cached, since a meter returns the same one for
 * the same name.
 */
export function recordMetrics({ tree, since }: Segment, meter: Meter): void {
  const observe = (name: string, unit: keyof typeof buckets, value: number, about: Attributes): void =>
    meter.createHistogram(name, { unit, advice: { explicitBucketBoundaries: buckets[unit] } }).record(value, about);

  for (const node of nodesIn(tree)) {
    if (node.last <= since) continue;
    if (node.type === "model" && node.usage && !node.unsent) {
      const about = aboutModel(node);
      observe("gen_ai.client.inference.duration", "s", node.usage.durationMs / 1000, about);
      // This and gen_ai.client.token.usage are the conventions' older names, which most dashboards still use.
      observe("gen_ai.client.operation.duration", "s", node.usage.durationMs / 1000, about);
      for (const [suffix, count] of tokensOf(node)) {
        meter.createCounter(`gen_ai.client.inference.usage.${suffix}`, { unit: "{token}" }).add(count, about);
        const type = /^(input|output)_tokens$/.exec(suffix)?.[1];
        if (type) observe("gen_ai.client.token.usage", "{token}", count, { ...about, "gen_ai.token.type": type });
      }
    } else if (node.type === "call" && node.step === undefined && node.startedAt && node.durationMs !== undefined) {
      observe("gen_ai.execute_tool.duration", "s", node.durationMs / 1000, aboutCall(node));
    } else if (node.type === "run" && /^(done|failed|cancelled)$/.test(node.status)) {
      const about = aboutRun(node);
      observe(`gen_ai.${about["gen_ai.operation.name"]}.duration`, "s", node.activeMs / 1000, about);
      if (node.isFlow) continue;
      observe("gen_ai.invoke_agent.inference_calls", "{call}", node.usage.modelCalls, about);
      observe("gen_ai.invoke_agent.tool_calls", "{call}", node.usage.toolCalls, about);
    }
  }
}
