import { isRecord, type Json, type ModelRequest, type ToolChoice } from "@agent/contracts";
import { record } from "../loose-json.ts";
import { fitSchemas } from "./fit-schemas.ts";
import type { Quirks, Support } from "./quirks.ts";

type Params = Record<string, Json>;

/**
 * A request that the model can take, whose schemas are all portable. With `anyJson`, the server is to enforce JSON but
 * no schema.
 */
export type FittedRequest = ModelRequest & { anyJson?: boolean };

/**
 * Removes from a request whatever the model would refuse. `unforced` means that the server will not enforce the tool
 * choice, so the reply must be checked against it.
 */
export function fitRequest(given: ModelRequest, quirks: Quirks): { fitted: FittedRequest; unforced: boolean } {
  const request = fitSchemas(given, quirks);
  const { messages, settings } = request;
  const { extraParams = {} } = settings;

  const choice = request.tools.length > 0 ? settings.toolChoice : undefined;
  const sentChoice = nearestChoice(choice, quirks, extraParams);
  const hidesTools = choice === "none" && quirks.noneChoice === false;
  const tools = hidesTools ? [] : request.tools;

  const { structuredOutput = "none" } = quirks;
  const enforces = given.output !== undefined && (tools.length === 0 || structuredOutput === "schema-with-tools");
  const fitted: FittedRequest = {
    messages,
    tools,
    settings: {
      ...settings,
      temperature: takes(quirks.temperature, extraParams) ? settings.temperature : undefined,
      toolChoice: hidesTools ? undefined : sentChoice,
    },
    output: enforces && structuredOutput.startsWith("schema") ? request.output : undefined,
    anyJson: enforces && structuredOutput === "json",
    stop: quirks.stop === false ? undefined : request.stop,
  };
  return { fitted, unforced: sentChoice !== choice || quirks.forcedChoice === "may-ignore" };
}

/** The tool choice that the model accepts and that is nearest to `choice`, if any. */
function nearestChoice(choice: ToolChoice | undefined, quirks: Quirks, extraParams: Params): ToolChoice | undefined {
  if (choice === undefined || choice === "auto" || choice === "none") return choice;
  if (quirks.forcedChoice !== "may-ignore" && !takes(quirks.forcedChoice, extraParams)) return undefined;
  return quirks.namedChoice === false ? "required" : choice;
}

function takes(support: Support | undefined, extraParams: Params): boolean {
  if (support === "unless-thinking") return !asksToThink(extraParams);
  if (support === "if-thinking-off") return extraParams.enable_thinking === false;
  return support !== "no";
}

/** Whether `extraParams` turn thinking on. Each vendor has a different parameter for that. */
function asksToThink(extraParams: Params): boolean {
  const { thinking, enable_thinking: enabled, reasoning, reasoning_effort: effort } = extraParams;
  const level = record(reasoning).effort ?? effort;
  return enabled === true || (isRecord(thinking) && thinking.type !== "disabled") || (!!level && level !== "none");
}
