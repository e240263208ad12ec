import type { Ids, Message } from "@agent/contracts";

/**
 * A list that never changes, yet grows in constant time: successive versions share one array, and each sees only its
 * first `length` items. Copying the history at every step would make a long session quadratic.
 */
export type History<Item = Message> = { readonly shared: Item[]; readonly length: number };

export function historyOf<Item = Message>(messages: Item[]): History<Item> {
  return { shared: messages, length: messages.length };
}

export function appended<Item>(history: History<Item>, messages: readonly Item[]): History<Item> {
  if (messages.length === 0) return history;
  // If another version has already grown the array, this one must branch off. The empty history is shared by all.
  const isTip = history.length > 0 && history.shared.length === history.length;
  const shared = isTip ? history.shared : itemsOf(history);
  for (const message of messages) shared.push(message);
  return historyOf(shared);
}

export function itemsOf<Item>(history: History<Item>): Item[] {
  return history.shared.slice(0, history.length);
}

export function hasVendorData(history: History): boolean {
  return itemsOf(history).some(({ content }) => content.some((part) => "vendor" in part && part.vendor));
}

/**
 * The history without vendors' signatures, for when a vendor refuses its own signatures, as after a change of key.
 * Adapters send no reasoning that lacks one.
 */
export function withoutVendorData(history: History): History {
  const stripped = itemsOf(history).map((message): Message => {
    if (message.role !== "assistant") return message;
    return { role: "assistant", content: message.content.map(({ vendor: _, ...part }) => part) };
  });
  return historyOf(stripped);
}

/**
 * Gives new ids to the calls in messages from outside, and to their results, since their own may clash with the
 * session's.
 */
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
