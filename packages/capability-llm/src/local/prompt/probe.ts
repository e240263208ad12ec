import type { ToolSpec } from "@agent/contracts";
import { callTag } from "../../parsing/text-calls/block.ts";
import { splitTextCalls } from "../../parsing/text-calls/text-calls.ts";
import { type CallFormat, callFormats, hermes } from "./call-formats.ts";
import { callId, type Turn } from "./turns.ts";

// A chat template does not declare what it supports. This file finds out by rendering small test conversations with it.

/** Renders the prompt up to where the assistant's reply begins, with thinking turned off. */
export type Render = (turns: readonly Turn[], tools: readonly ToolSpec[]) => string;

/** How a template that supports tools treats calls and results. */
export type ToolUse = {
  /** How the model writes calls. Absent if the parser can read them but no grammar is known for them. */
  format?: CallFormat;
  /** False if the template drops earlier calls from the conversation. */
  writesCalls: boolean;
  /** False if the template drops results, or shows them as if the user had written them. */
  marksResults: boolean;
  takesSeveralCalls: boolean;
  /** False if the template drops the text that came with a call, or puts it after the result. */
  keepsTextBeforeCall: boolean;
  takesUserAfterResult: boolean;
};

/** What a template supports. Without `toolUse`, the model has to be taught tools by example. */
export type Abilities = { knowsSystem: boolean; toolUse?: ToolUse };

const tool: ToolSpec = {
  name: "probe",
  description: "probe-purpose",
  inputSchema: { type: "object", properties: { n: { type: "integer", description: "n" } }, required: ["n"] },
};
const question: Turn = { role: "user", content: "?" };

/** A reply with `count` calls, and their results. */
function step(count: number, content = ""): Turn[] {
  const ids = Array.from({ length: count }, (_, at) => callId(at));
  const call = { name: tool.name, arguments: { n: 1 } };
  return [
    { role: "assistant", content, tool_calls: ids.map((id) => ({ id, type: "function", function: call })) },
    ...ids.map((id): Turn => ({ role: "tool", content: "probe-result", name: tool.name, tool_call_id: id })),
  ];
}

export function probe(render: Render): Abilities {
  /** The prompt for these turns, or an empty string if the template refuses them. */
  const promptFor = (...turns: Turn[]): string => {
    try {
      return render(turns, [tool]);
    } catch {
      return "";
    }
  };
  const toolUse = probeToolUse(promptFor);
  // Mistral Nemo's template keeps the instructions only while the user has spoken last.
  const instructed = promptFor({ role: "system", content: "probe-rules" }, question, ...(toolUse ? step(1) : []));
  return { knowsSystem: instructed.includes("probe-rules"), toolUse };
}

function probeToolUse(promptFor: (...turns: Turn[]) => string): ToolUse | undefined {
  const asked = promptFor(question);
  if (!asked.includes(tool.description)) return undefined;
  const called = promptFor(question, ...step(1));
  const format = callFormats.find(({ written }) => written.test(called));
  const writesCalls = format !== undefined || holdsReadableCall(called);
  if (!writesCalls && !asked.includes(callTag)) return undefined;

  const asUser = promptFor(question, ...step(1).with(1, { role: "user", content: "probe-result" }));
  return {
    format: writesCalls ? format : hermes,
    writesCalls,
    marksResults: called.includes("probe-result") && called !== asUser,
    takesSeveralCalls: !writesCalls || promptFor(question, ...step(2)) !== "",
    keepsTextBeforeCall:
      !writesCalls || /probe-text.*probe-result/s.test(promptFor(question, ...step(1, "probe-text"))),
    takesUserAfterResult: promptFor(question, ...step(1), question) !== "",
  };
}

/**
 * Whether the parser finds the test call in the prompt. Where the reply ends is not known, so each closing bracket is
 * tried as its end.
 */
function holdsReadableCall(prompt: string): boolean {
  const text = prompt.slice(prompt.lastIndexOf("?") + 1);
  return [...text.matchAll(/[>\]}]/g)].some(({ index }) => {
    const [call] = splitTextCalls(text.slice(0, index + 1), [tool]).calls;
    return call?.name === tool.name && /"n": ?"?1/.test(call.arguments);
  });
}
