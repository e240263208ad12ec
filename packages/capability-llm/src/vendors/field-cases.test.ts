import { expect, it } from "vitest";
import { conversation, toolSpec } from "./conversation.fixture.ts";
import { errors, inputs, replies, settledByValidation } from "./field-cases.fixture.ts";
import { rawServer } from "./vendors.fixture.ts";

const tools = Object.entries(inputs).map(([name, input]) => toolSpec(name, input));
const markup = /<tool_call>|"arguments"/;

/** Answers one attempt with this response, and says what the result asks of the run. */
async function meet({ status = 200, headers = {}, body }) {
  const server = await rawServer((response) => response.writeHead(status, headers).end(body));
  const { error, problem, calls, text, streamed } = await conversation(server.model, { tools }).ask("go");
  if (error?.code === "context_overflow") return { result: "compact" };
  if (error) return { result: error.class === "transient" ? { retry: true } : error.class, streamed };
  if (problem) return { result: { correct: true }, streamed };
  return { result: calls.length > 0 ? { calls: calls.map(([name, args]) => ({ name, args })) } : { text }, streamed };
}

it.each(replies)("reads the reply $name", async ({ name, sse: body, expect: expected }) => {
  const { result, streamed } = await meet({ body });
  expect(result).toEqual(settledByValidation.includes(name) ? { calls: expect.any(Array) } : expected);
  expect(markup.test(streamed)).toBe(markup.test(expected.text ?? ""));
});

it.each(errors)("classifies the error $name", async (error) => {
  expect((await meet(error)).result).toEqual(error.expect === "retry" ? { retry: true } : error.expect);
});
