import { BelayError, isBelayError, isRecord } from "@agent/contracts";
import { pipeline, planner, reflect, roundTable, supervisor } from "../patterns.ts";

const patterns: Record<string, (options: never) => unknown> = {
  supervisor,
  pipeline,
  planner,
  roundTable,
  reflect: ({ agent, ...options }: { agent: string; evaluators: [] }) => reflect(agent, options),
};

/** An entry of `agents` that names a `pattern` is that function's options. Any other is left as it is. */
export function withPattern(entry: unknown, configPath: string): unknown {
  if (!isRecord(entry)) return entry;
  const { pattern, ...options } = entry;
  const teamOption = ["agents", "peers", "evaluators"].find((key) => key in entry);
  if (pattern === undefined && teamOption === undefined) return entry;
  try {
    if (Object.hasOwn(patterns, String(pattern))) return patterns[String(pattern)]?.(options as never);
    const fault =
      pattern === undefined ? `an agent with "${teamOption}" needs a "pattern"` : `there is no pattern "${pattern}"`;
    throw new BelayError("invalid_config", `${fault}. The patterns are: ${Object.keys(patterns).join(", ")}.`);
  } catch (cause) {
    throw isBelayError(cause) ? new BelayError(cause.code, `${configPath}: ${cause.message}`, { cause }) : cause;
  }
}
