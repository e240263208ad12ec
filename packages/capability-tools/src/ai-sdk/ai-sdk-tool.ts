import { BelayError, type CallContext, isRecord, type Tool, type ToolContext, warnOnce } from "@agent/contracts";
import { runToEnd } from "../results/run-to-end.ts";
import { type ToolOptions, tool } from "../tool.ts";
import { modelOutput } from "./model-output.ts";

/**
 * What the AI SDK's `tool()` or `dynamicTool()` returns, in versions 4 to 7. It is described by its shape, because the
 * SDK is not a dependency. Add options of Belay's by spreading it, as in `{ ...lookUp, effect: "read" }`.
 */
export type AiSdkTool = {
  /** What the tool does. */
  description?: unknown;
  /** The schema of the arguments. */
  inputSchema?: unknown;
  /** Version 4's name for `inputSchema`. */
  parameters?: unknown;
  /** Whether a call waits for a person's approval. */
  needsApproval?: unknown;
  /** Does the work. A tool without it is refused. */
  execute?: unknown;
  // biome-ignore lint/suspicious/noExplicitAny: each option takes its own tool's input, which a record's type does not tell
} & Omit<ToolOptions<any>, "name" | "description" | "input" | "needsApproval" | "execute">;

type Callback = (input: unknown, options: object) => unknown;

/** Fields that only describe a tool to the SDK or to a user interface. */
const descriptive = ["type", "title", "metadata", "_meta", "outputSchema"];
const withoutEffect = [
  "onInputStart",
  "onInputDelta",
  "onInputAvailable",
  "providerOptions",
  "strict",
  "inputExamples",
  "deferLoading",
];

export function isAiSdkTool(value: unknown): value is AiSdkTool {
  if (!isRecord(value) || "validate" in value) return false;
  const schema = value.inputSchema ?? value.parameters;
  // In a record of tools, one may be named `parameters`.
  return isProviderTool(value) || (schema !== undefined && !("execute" in Object(schema)));
}

function isProviderTool({ type }: Record<string, unknown>): boolean {
  return type === "provider" || type === "provider-defined";
}

/** Makes a `Tool` of one of the AI SDK's. It is a `write` unless it says otherwise. Throws for one that cannot work. */
export function fromAiSdkTool(name: string, given: AiSdkTool): Tool {
  const fields: Record<string, unknown> = { ...given };
  const { description = "", parameters, inputSchema = parameters, contextSchema, ...more } = fields;
  const { execute, needsApproval, toModelOutput, ...rest } = more as Record<string, Callback | undefined>;
  const refuse = (problem: string): BelayError => new BelayError("invalid_config", `Tool "${name}" ${problem}`);
  if (isProviderTool(fields))
    throw refuse(
      `is a provider's own (${fields.id}), which Belay cannot offer to a model. Write it with tool(), or use a built-in, such as builtins.webSearch().`,
    );
  if (typeof execute !== "function")
    throw refuse(
      "has no execute, and Belay does not hand calls to a browser. Give it one, or use builtins.askPerson().",
    );
  if (contextSchema !== undefined || typeof description === "function")
    throw refuse(
      "needs the AI SDK's toolsContext, which Belay lacks. Drop contextSchema, give the description as text, and read the run's user, data and credential from context.",
    );

  const warn = warnOnce(`Tool "${name}" `);
  for (const field of withoutEffect) if (rest[field] !== undefined) warn(`has ${field}, which has no effect in Belay.`);
  const own = Object.entries(rest).filter(([field]) => !descriptive.includes(field) && !withoutEffect.includes(field));

  async function asks(input: unknown, context: CallContext): Promise<unknown> {
    let wantsMessages = false;
    const options = callOptions(context, () => {
      wantsMessages = true;
      warn("reads messages in needsApproval. Belay has none to give, so it asks for approval.");
    });
    // The SDK takes any falsy answer for a no. Belay takes only false, and asks when a rule has returned nothing.
    const answer = await needsApproval?.call(given, input, options);
    return wantsMessages || answer;
  }

  async function run(input: unknown, context: ToolContext): Promise<unknown> {
    const options = callOptions(context, () => warn("reads messages, which is always empty in Belay."));
    const returned = execute?.call(given, input, Object.assign(options, { abortSignal: context.signal }));
    const output = await runToEnd(
      Symbol.asyncIterator in Object(returned) ? valuesOf(returned) : returned,
      context.signal,
    );
    return toModelOutput
      ? modelOutput(toModelOutput.bind(given), { toolCallId: context.callId, input, output })
      : output;
  }

  return tool({
    ...Object.fromEntries(own),
    name,
    description,
    input: isLazySchema(inputSchema) ? inputSchema() : inputSchema,
    needsApproval: typeof needsApproval === "function" ? asks : needsApproval,
    execute: run,
  } as ToolOptions<unknown>);
}

/** The second argument of the SDK's callbacks. Versions 5 and 6 call the context `experimental_context`. */
function callOptions(context: CallContext, onMessages: () => void): object {
  return {
    toolCallId: context.callId,
    context,
    experimental_context: context,
    get messages(): unknown[] {
      onMessages();
      return [];
    },
  };
}

/** The SDK takes the last value of any async iterable as the output, whatever a generator returns. */
async function* valuesOf(iterable: unknown): AsyncGenerator<unknown> {
  for await (const value of iterable as AsyncIterable<unknown>) yield value;
}

/** Some libraries' schemas are functions too. */
function isLazySchema(schema: unknown): schema is () => unknown {
  return typeof schema === "function" && !("~standard" in schema);
}
