// Stands in for the layers above: it keeps a history and asks `executeModelTask` for one attempt at a time.
import { parseJson, textOf, textPart } from "@agent/contracts";
import * as z from "zod";
import { executeModelTask } from "../model-executor.ts";
import { parsers } from "../parsing/parsers.ts";
import { resolveModel } from "../providers/resolve-model.ts";

const jsonSchemaOf = (schema) => (schema instanceof z.ZodType ? z.toJSONSchema(schema, { io: "input" }) : schema);

/** A tool whose description is its name, which is how the fakes find it under an alias. */
export const toolSpec = (name, input = z.object({ city: z.string(), days: z.int().optional() })) => ({
  name,
  description: name,
  inputSchema: jsonSchemaOf(input),
});

/** An output that takes bare JSON which fits the zod schema. */
export const outputOf = (schema) => ({
  schema: jsonSchemaOf(schema),
  async read(text) {
    const { success, data, error } = schema.safeParse(parseJson(text));
    return success ? { ok: true, value: data } : { ok: false, problems: [error.message] };
  },
});

export const user = (content) => ({
  role: "user",
  content: typeof content === "string" ? [textPart(content)] : content,
});

let callCount = 0;

/** Nine letters and digits, the one form that every vendor takes. */
const newCallId = () => `call${String(++callCount).padStart(5, "0")}`;

/**
 * A conversation with a model, given as a `Model`, a config or a name. Each call gets its own arguments as its result.
 * To go on with another model or other options, pass the same `history`.
 */
export function conversation(choice, options = {}) {
  const { instructions, tools = [], output, parser = "auto", tariff, env = {}, history = [] } = options;
  const model = choice.generate ? choice : resolveModel(choice, { env, baseDir: "." }).model;
  const system = instructions ? [{ role: "system", content: [textPart(instructions)] }] : [];

  function record({ content, problem }) {
    // A journal stores replies as JSON, so vendor data must survive that.
    const parts = JSON.parse(JSON.stringify(content)).map((part) =>
      part.type === "call" ? { ...part, id: newCallId() } : part,
    );
    const results = parts
      .filter(({ type }) => type === "call")
      .map(({ id, name, arguments: text }) => ({ type: "result", callId: id, name, content: [textPart(text)] }));
    if (parts.length > 0) history.push({ role: "assistant", content: parts });
    if (results.length > 0) history.push({ role: "tool", content: results });
    if (problem) history.push(user(problem.message));
  }

  /** Makes one attempt, after adding `input` to the history if it is given. */
  async function ask(
    input,
    { settings = options.settings ?? {}, signal = new AbortController().signal, onDelta } = {},
  ) {
    if (input !== undefined) history.push(user(input));
    const request = { messages: [...system, ...history], tools, settings, output: output?.schema };
    const deltas = [];
    const result = await executeModelTask(
      { id: "task", kind: "model", timeoutMs: 600_000, input: request },
      { model, parser: parsers[parser], output, tariff },
      {
        signal,
        onDelta(delta) {
          deltas.push(delta);
          onDelta?.(delta);
        },
      },
    );
    if (result.output) record(result.output);
    const ofType = (type) => result.output?.content.filter((part) => part.type === type) ?? [];
    return {
      ...result,
      ...result.output,
      deltas,
      streamed: textOf(deltas),
      text: textOf(ofType("text")),
      reasoning: textOf(ofType("reasoning").map(({ text }) => textPart(text))),
      calls: ofType("call").map((call) => [call.name, parseJson(call.arguments || "{}")]),
    };
  }

  /** Asks until the model answers or an attempt fails, and returns every attempt. */
  async function askUntilAnswered(input) {
    const attempts = [await ask(input)];
    while (attempts.at(-1).problem || attempts.at(-1).calls.length > 0) attempts.push(await ask());
    return attempts;
  }

  return { history, ask, askUntilAnswered };
}
