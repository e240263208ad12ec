import {
  isRecord,
  type Json,
  type JsonSchema,
  type ModelRequest,
  mapSubschemas,
  type ToolSpec,
} from "@agent/contracts";
import { cached } from "../cached.ts";
import type { Quirks, Support } from "./quirks.ts";

/** A request that the model can take. With `anyJson`, the server is to enforce JSON but no schema. */
export type FittedRequest = ModelRequest & { anyJson?: boolean };

/**
 * Removes from a request whatever the model would refuse. `unforced` means that the server will not enforce the tool
 * choice, so the reply must be checked against it.
 */
export function fitRequest(given: ModelRequest, quirks: Quirks): { fitted: FittedRequest; unforced: boolean } {
  const request = quirks.smallBounds
    ? { ...given, tools: unboundedTools(given.tools), output: given.output && unbounded(given.output) }
    : given;
  const { messages, settings } = request;
  const takes = (support: Support = "yes"): boolean =>
    support === "unless-thinking" ? !asksToThink(settings.extraParams) : support === "yes";

  const choice = request.tools.length > 0 ? settings.toolChoice : undefined;
  const isForced = choice !== undefined && choice !== "auto" && choice !== "none";
  const { forcedChoice } = quirks;
  const isRefused = isForced && forcedChoice !== "may-ignore" && !takes(forcedChoice);
  const hidesTools = choice === "none" && quirks.noneChoice === false;
  const tools = hidesTools ? [] : request.tools;

  const { structuredOutput = "none" } = quirks;
  const enforces = request.output !== undefined && (tools.length === 0 || structuredOutput === "schema-with-tools");
  const fitted: FittedRequest = {
    messages,
    tools,
    settings: {
      ...settings,
      temperature: takes(quirks.temperature) ? settings.temperature : undefined,
      toolChoice: isRefused || hidesTools ? undefined : choice,
    },
    output: enforces && structuredOutput.startsWith("schema") ? request.output : undefined,
    anyJson: enforces && structuredOutput === "json",
    stop: quirks.stop === false ? undefined : request.stop,
  };
  return { fitted, unforced: isRefused || forcedChoice === "may-ignore" };
}

/** The schema without its large bounds on lengths and counts. The reply is still validated against them. */
const unbounded: (schema: JsonSchema) => JsonSchema = cached((schema: JsonSchema) => {
  const entries = Object.entries(mapSubschemas(schema, unbounded));
  return Object.fromEntries(
    entries.filter(([key, value]) => !(/^(min|max)(Length|Items)$/.test(key) && Number(value) > 500)),
  );
});

const unboundedTools = cached((tools: readonly ToolSpec[]) =>
  tools.map((tool) => ({ ...tool, inputSchema: unbounded(tool.inputSchema) })),
);

/** Whether `extraParams` turn thinking on. Each vendor has a different parameter for that. */
function asksToThink(extraParams: Record<string, Json> = {}): boolean {
  const { thinking, enable_thinking: enabled, reasoning, reasoning_effort: effort } = extraParams;
  const level = isRecord(reasoning) ? reasoning.effort : effort;
  return enabled === true || (isRecord(thinking) && thinking.type !== "disabled") || (!!level && level !== "none");
}
