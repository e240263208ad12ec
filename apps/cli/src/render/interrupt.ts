import { exactJson, type Interrupt } from "@agent/contracts";
import type { Invocation } from "../invocation.ts";

/** All that a person needs in order to answer. Nothing is cut short. */
export function interruptText({ kind, tool, input, message, schema, expiresAt }: Interrupt): string {
  // The model wrote the question, so each line is marked, and none can be mistaken for Belay's own output.
  const lines =
    kind === "question"
      ? message.split("\n").map((line) => `? ${line}`)
      : [`${tool === undefined ? "" : `${tool} `}${exactJson(input)}`, message];
  if (schema) lines.push(`The reply must fit: ${exactJson(schema)}`);
  if (expiresAt) lines.push(`It ${hasExpired(expiresAt) ? "expired" : "expires"} at ${expiresAt}.`);
  return lines.join("\n");
}

/** The interrupt, then the commands that deal with it. */
export function interruptBlock(interrupt: Interrupt, invocation: Invocation): string {
  const { id, kind, rootRunId, expiresAt } = interrupt;
  const answers = {
    approval: [invocation.suggest("approve", id), invocation.suggest("deny", id)],
    "unknown-outcome": ["--happened", "--not-happened"].map((flag) => invocation.suggest("resolve", id, flag)),
    question: [`${invocation.suggest("reply", id)} <your reply>`],
  };
  const commands = expiresAt && hasExpired(expiresAt) ? [invocation.suggest("resume", rootRunId)] : answers[kind];
  return [interruptText(interrupt), ...commands.map((command) => `  ${command}`)].join("\n");
}

function hasExpired(expiresAt: string): boolean {
  return Date.parse(expiresAt) <= Date.now();
}
