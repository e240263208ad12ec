// The field cases whose result depends on more than the model's layer: on validation, retries or compaction.
import { expect, it } from "vitest";
import {
  errors,
  inputs,
  replies,
  settledByValidation,
} from "../../packages/capability-llm/src/vendors/field-cases.fixture.ts";
import { vendor } from "../../packages/capability-llm/src/vendors/vendors.fixture.ts";
import { collect, setUp } from "../../packages/interface/src/harness.fixture.ts";
import { tool } from "../../packages/interface/src/index.ts";

/** Enough that an overflow has something to compact. */
const earlier = Array.from({ length: 12 }, (_, at) => ({
  role: at % 2 ? "assistant" : "user",
  content: "words ".repeat(200),
}));

/** Gives the first request this response and later ones a plain answer, and says what came of it. */
async function meet({ status = 200, headers = {}, body }) {
  const ran = [];
  const tools = Object.entries(inputs).map(([name, input]) =>
    tool({ name, description: name, input, execute: (args) => ran.push({ name, args }) }),
  );
  const server = await vendor("openai-compatible/m", [(response) => response.writeHead(status, headers).end(body)]);
  const run = await (await setUp([], { model: server.model, tools })).start([
    ...earlier,
    { role: "user", content: "go" },
  ]);
  const deltas = (await collect(run.events())).filter(({ type }) => type === "text.delta");
  const outcome = await run.outcome();
  const [first, second] = server.requests.map(({ body }) => body.messages);
  const streamed = deltas.map(({ data }) => data.text).join("");
  if (outcome.status === "failed") return { result: "fatal" };
  if (ran.length > 0) return { result: { calls: ran }, streamed };
  if (!second) return { result: { text: outcome.output }, streamed };
  if (second.length < first.length) return { result: "compact" };
  return { result: second.length === first.length ? { retry: true } : { correct: true }, streamed };
}

it.each(replies.filter(({ name }) => settledByValidation.includes(name)))(
  "settles the reply $name",
  async ({ sse: body, expect: expected }) => {
    const { result, streamed } = await meet({ body });
    expect(result).toEqual(expected);
    expect(/<tool_call>|"arguments"/.test(streamed)).toBe(/<tool_call>|"arguments"/.test(expected.text ?? ""));
  },
);

const oneOfEachKind = new Map(errors.map((error) => [error.expect, error]));

it.each([...oneOfEachKind.values()])("acts on the error $name", async (error) => {
  expect((await meet(error)).result).toEqual(error.expect === "retry" ? { retry: true } : error.expect);
});
