import { BelayError, estimateMessages, textOf } from "@agent/contracts";
import { calling, toolOf } from "./harness.fixture.ts";

export const kilobyte = (n) => `Result ${n}: ${"the lamp is on its way ".repeat(44)}`;
export const look = toolOf("look", "read", ({ n }) => kilobyte(n));
export const isSummary = ({ messages }) => textOf(messages[0].content).startsWith("Summarise");

export const textIn = ({ messages }) => JSON.stringify(messages);

const sizes = new WeakMap();

/** A request's tokens. Each message is measured once, since a long run sends the same ones a thousand times. */
export function sizeOf({ messages }) {
  for (const message of messages) if (!sizes.has(message)) sizes.set(message, estimateMessages([message]));
  return messages.reduce((sum, message) => sum + sizes.get(message), 0);
}

/** A script that gives `step(n)` for the steps 1 to `steps`, then "Done.", and `summary` to whatever asks for one. */
export function working(steps, { step = (n) => calling(["look", n]), summary = "Nothing useful." } = {}) {
  let count = 0;
  return (request) => {
    if (isSummary(request)) return typeof summary === "function" ? summary(request) : summary;
    return ++count <= steps ? step(count, request) : "Done.";
  };
}

/** The share of requests that begin with the whole of the one before. */
export function extending(requests) {
  const extend = requests
    .slice(1)
    .filter(({ messages }, at) => requests[at].messages.every((message, index) => message === messages[index]));
  return extend.length / (requests.length - 1);
}

export const overflow = (contextWindow) =>
  new BelayError("context_overflow", "Too long.", { class: "correctable", contextWindow });

export const refusingAbove = (window, script, isStated) => (request) =>
  sizeOf(request) > window ? overflow(isStated ? window : undefined) : script(request);
