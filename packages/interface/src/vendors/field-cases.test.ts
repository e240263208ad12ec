// Replies and errors modelled on public bug reports (`source`), each with a model-labelled right result.
import { expect, it } from "vitest";
import { collect, modelServer, setUp, sse } from "../harness.fixture.ts";
import { tool, z } from "../index.ts";
import errors from "./fixtures/errors.json" with { type: "json" };
import replies from "./fixtures/replies.json" with { type: "json" };

const inputs = {
  get_weather: z.object({ city: z.string(), days: z.int().optional(), units: z.enum(["c", "f"]).optional() }),
  list_cities: z.object({}),
  save_note: z.object({ title: z.string(), tags: z.array(z.string()), pinned: z.boolean().optional() }),
};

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
  const server = await modelServer((_, response, count) =>
    count === 1 ? response.writeHead(status, headers).end(body) : response.end(sse({ content: "later" }, "stop")),
  );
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

it.each(replies)("reads the reply $name", async ({ sse: body, expect: expected }) => {
  const { result, streamed } = await meet({ body });
  expect(result).toEqual(expected);
  expect(/<tool_call>|"arguments"/.test(streamed)).toBe(/<tool_call>|"arguments"/.test(expected.text ?? ""));
});

it.each(errors)("classifies the error $name", async (error) => {
  expect((await meet(error)).result).toEqual(error.expect === "retry" ? { retry: true } : error.expect);
});
