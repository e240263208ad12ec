import { isRecord, isSameJson, type Message, type ModelRequest } from "@agent/contracts";
import { conversationIn } from "./guard-input.ts";
import type { RequestChange } from "./guards.ts";
import { type Guarding, type Passed, pass } from "./hooks.ts";

export function guardRequest(guarding: Guarding, request: ModelRequest): Promise<Passed<ModelRequest>> {
  return pass(guarding, "beforeModel", request, {
    view: (current) => current,
    replace(_, value) {
      if (!isRecord(value) || !Array.isArray(value.tools) || !isRecord(value.settings))
        throw new Error("its replacement must be a whole request, as in { ...request, messages }");
      conversationIn(value.messages);
      return value as ModelRequest;
    },
  });
}

/** Only what differs, so that a journal grows with the changes and not with the history. */
export function changeOf(request: ModelRequest, { messages, ...rest }: ModelRequest): RequestChange {
  const texts = request.messages.map((message) => JSON.stringify(message));
  const places = new Map(texts.map((text, at) => [text, at]));
  const pieces: (Message | [number, number])[] = [];
  for (const message of messages) {
    const text = JSON.stringify(message);
    const last = pieces.at(-1);
    const at = last === undefined && texts[0] === text ? 0 : places.get(text);
    if (Array.isArray(last) && texts[last[1]] === text) last[1]++;
    else pieces.push(at === undefined ? message : [at, at + 1]);
  }
  const others = Object.entries(rest).filter(([key, value]) => !isSameJson(value, Reflect.get(request, key)));
  const without = (["output", "stop"] as const).filter((key) => request[key] && !rest[key]);
  return { messages: pieces, ...Object.fromEntries(others), ...(without.length > 0 && { without }) };
}

/** The request that is sent. What did not change is the same object, which keeps adapters' caches valid. */
export function withChange(request: ModelRequest, { without = [], ...change }: RequestChange): ModelRequest {
  const messages = change.messages.flatMap((piece) =>
    Array.isArray(piece) ? request.messages.slice(...piece) : piece,
  );
  const changed = { ...request, ...change, messages };
  for (const key of without) Reflect.deleteProperty(changed, key);
  return changed;
}
