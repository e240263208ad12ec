import { parseExact } from "@agent/capability-tools";
import { type Json, type Message, messageOf, textOf, type Validation } from "@agent/contracts";
import { asJson } from "../options/as-json.ts";
import { childMessages } from "../options/run-input.ts";
import { type Declared, misfit, sizeFault } from "./declared.ts";

// A flow's input is stored as a message, like any run's, and a value as JSON text. So guards see it, and a client that
// can send only text can still give a value.

/** Checks the input of a flow that has a schema for it, and gives the messages to store. */
export async function flowMessages(input: unknown, schema: Declared): Promise<Message[]> {
  const messages = childMessages(asJson(input, "The input") ?? "null");
  await flowInput(textOf(messages.findLast(({ role }) => role === "user")?.content ?? []), schema);
  return messages;
}

/** What the flow's function is given. Text is read as JSON if the schema accepts that, and otherwise as text. */
export async function flowInput(input: Json, schema: Declared): Promise<unknown> {
  const read = typeof input === "string" ? jsonIn(input) : undefined;
  const asValue = read?.ok ? await schema.validate(read.value as Json) : read;
  if (asValue?.ok) return asValue.value;
  const asGiven = await schema.validate(input);
  if (asGiven.ok) return asGiven.value;
  throw misfit("The input", schema, (asValue ?? asGiven).problems);
}

/** The value that the text stands for, or why it cannot be read. Undefined if the text is not meant as JSON. */
function jsonIn(text: string): Validation | undefined {
  const fault = sizeFault(text);
  if (fault) return { ok: false, problems: [fault] };
  try {
    return { ok: true, value: parseExact(text) };
  } catch (error) {
    return /^\s*[[{]/.test(text)
      ? { ok: false, problems: [`its JSON cannot be read: ${messageOf(error)}`] }
      : undefined;
  }
}
