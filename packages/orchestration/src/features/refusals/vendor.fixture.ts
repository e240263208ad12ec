import { BelayError, estimateMessages, textOf } from "@agent/contracts";
import { expect } from "vitest";
import { scriptedModel } from "../../harness.fixture.ts";

export const session = { session: "s" };
export const text = (text) => ({ type: "text", text });
export const image = (data) => ({ type: "image", mediaType: "image/png", data });
export const textIn = ({ messages }) => JSON.stringify(messages);

const classes = { context_overflow: "correctable", model_error: "transient" };
export const errorOf = (code, more = {}) => new BelayError(code, "No.", { class: classes[code], ...more });

/** Makes the call that the user's last message spells out, as in `act {"id":1}`. "say x" is answered with x, reversed. */
export function obeying({ messages }) {
  const said = messages.at(-1).role === "user" ? textOf(messages.at(-1).content) : "";
  const [, name, input] = /^(\w+) (\{.*\})$/.exec(said) ?? [];
  if (name) return { calls: [{ name, input: JSON.parse(input, (_, value) => reversedIfMarked(value)) }] };
  return said.startsWith("say ") ? reversedIfMarked(said.slice(4)) : "Fine.";
}

/** "<DAB" gives "BAD", so that a test can have the model write a word that its input does not hold. */
export const reversedIfMarked = (value) =>
  typeof value === "string" && value.startsWith("<") ? [...value.slice(1)].reverse().join("") : value;

/** A model that fails with `code` while a request matches its `refuses`. `accepted` lists the other requests. */
export function refusing(code = "request_refused", script = obeying) {
  const model = scriptedModel((request, options) => {
    if (!model.refuses?.test(textIn(request))) {
      model.accepted.push(request);
      return script(request);
    }
    if (code === "content_filtered") options.onDelta({ type: "text", text: "Well, " });
    return code === "model_threw" ? new Error("No.") : errorOf(code);
  });
  return Object.assign(model, { refuses: /BAD/, accepted: [], seen: () => textIn(model.requests.at(-1)) });
}

export const price = { inputPerMTok: 1, outputPerMTok: 1 };

export function expectWithin({ modelCalls = Infinity, tokens = Infinity, costUsd = Infinity }, { usage }) {
  expect(usage.modelCalls).toBeLessThanOrEqual(modelCalls);
  expect(usage.inputTokens + usage.outputTokens).toBeLessThanOrEqual(tokens);
  expect(usage.costUsd ?? 0).toBeLessThanOrEqual(costUsd);
}

/** An answer that comes with the vendor's count of the request. */
export const counted = (answer, { messages }) => ({
  ...(typeof answer === "string" ? { text: answer } : answer),
  usage: { inputTokens: estimateMessages(messages), outputTokens: 0 },
});
