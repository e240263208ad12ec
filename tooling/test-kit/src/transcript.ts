import { type Message, textOf } from "@agent/contracts";

/** One line for each message or result, without ids. */
export function transcript(messages: readonly Message[]): string[] {
  return messages.flatMap(({ role, content }) => {
    if (role === "tool") return content.map((part) => `${part.isError ? "error" : "result"}: ${textOf(part.content)}`);
    const calls = content.filter((part) => part.type === "call").map((call) => `${call.name}${call.arguments}`);
    return [`${role}: ${[textOf(content), ...calls].filter(Boolean).join(" ")}`];
  });
}
