import type { Ids, Message } from "@agent/contracts";

/** For messages from outside, whose calls pair with their results but whose ids may clash with the session's. */
export function withOwnCallIds(messages: readonly Message[], ids: Ids): Message[] {
  let open: string[] = [];
  return messages.map((message): Message => {
    if (message.role === "tool") {
      return {
        role: "tool",
        content: message.content.map((part, at) => ({ ...part, callId: open[at] ?? part.callId })),
      };
    }
    if (message.role !== "assistant") return message;
    const content = message.content.map((part) => (part.type === "call" ? { ...part, id: ids.call() } : part));
    open = content.flatMap((part) => (part.type === "call" ? [part.id] : []));
    return { role: "assistant", content };
  });
}
