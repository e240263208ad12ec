import { randomInt, randomUUID } from "node:crypto";
import type { Message } from "@agent/contracts";

// No 0, 1, l or o: people copy these by eye.
const alphabet = "23456789abcdefghijkmnpqrstuvwxyz";

function random(length: number): string {
  let id = "";
  while (id.length < length) id += alphabet.charAt(randomInt(alphabet.length));
  return id;
}

export const newId = {
  run: (): string => `r_${random(14)}`,
  session: (): string => `s_${random(14)}`,
  interrupt: (): string => `i_${random(14)}`,
  /** Nine letters and digits is the one form that every vendor accepts. It need only be unique in its session. */
  call: (): string => random(9),
  /** In OpenTelemetry's form. */
  trace: (): string => randomUUID().replaceAll("-", ""),
};

/** For messages from outside, whose calls pair with their results but whose ids may clash with the session's. */
export function withOwnCallIds(messages: readonly Message[]): Message[] {
  let open: string[] = [];
  return messages.map((message): Message => {
    if (message.role === "tool") {
      return {
        role: "tool",
        content: message.content.map((part, at) => ({ ...part, callId: open[at] ?? part.callId })),
      };
    }
    if (message.role !== "assistant") return message;
    const content = message.content.map((part) => (part.type === "call" ? { ...part, id: newId.call() } : part));
    open = content.flatMap((part) => (part.type === "call" ? [part.id] : []));
    return { role: "assistant", content };
  });
}
