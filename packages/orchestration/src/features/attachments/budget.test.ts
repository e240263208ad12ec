import { expect, it } from "vitest";
import { calling, checked, flow, launch, scriptedModel, setUp, toolOf } from "../../harness.fixture.ts";
import { lettersIn, photo, showing } from "./photos.fixture.ts";

const context = { maxAttachmentBytes: 12_000 };
const sentBy = (model) => model.requests.map(({ messages }) => lettersIn(messages));

it("leaves out the oldest photos, several at a time so that requests extend each other, and says so", async () => {
  const { model, run, runtime } = await setUp(() => "Seen.", { context });
  for (const letter of "abcdefghi") await run(showing(photo(letter)), { session: "s" });
  const outcome = await run(showing(photo("j")), { session: "s" });

  expect(sentBy(model).slice(5)).toEqual(["abcdef", "defg", "defgh", "defghi", "ghij"]);
  const [cut, next] = model.requests.slice(6).map(({ messages }) => messages);
  expect(next.slice(0, cut.length)).toEqual(cut);
  expect(cut[0].content[1].text).toMatch(/^\[Left out to keep the request small: an image/);
  expect(lettersIn(await runtime.history("s"))).toBe("abcdefghij");
  expect(await (await runtime.get(outcome.runId)).request(1)).toEqual(model.requests.at(-1));
  expect((await checked(runtime, outcome, { name: "a", model, context })).difference).toBeUndefined();
});

it("holds a request to 30 MB by default", async () => {
  const { model, run } = await setUp(() => "Seen.");
  for (const letter of "abcd") await run(showing(photo(letter, 8_000_000)), { session: "s" });
  expect(sentBy(model)).toEqual(["a", "ab", "abc", "cd"]);
});

it("sends the newest even if it alone is over the budget", async () => {
  const { model, run } = await setUp(() => "Seen.", { context });
  await run(showing(photo("a"), photo("b", 13_000)), { session: "s" });
  await run(showing(photo("c")), { session: "s" });
  expect(sentBy(model)).toEqual(["b", "c"]);
});

it("keeps the run's own input while its tools' results come and go, and readers still get them all", async () => {
  const letters = [..."bcde"];
  const look = toolOf("look", "read", () => [photo(letters.shift(), 4_000), photo("x", 3_000)]);
  const script = () => (letters.length > 0 ? calling(["look", letters.length]) : "Seen.");
  const executor = (standard) => ({
    async execute(task, options) {
      if (task.action !== "execute") return standard.execute(task, options);
      const output = { type: "result", content: look.execute() };
      return { taskId: task.id, status: "success", usage: { durationMs: 0 }, output };
    },
  });
  const { model, run, runtime } = await setUp(
    script,
    { tools: [look], context: { maxAttachmentBytes: 8_000 } },
    { executor },
  );

  expect(await run(showing(photo("a")), { session: "s" })).toMatchObject({ status: "done" });
  expect(sentBy(model)).toEqual(["a", "ax", "ax", "ax", "ax"]);
  expect(lettersIn(await runtime.history("s"))).toBe("abxcxdxex");
});

it("holds for a child that a flow forwards the conversation to", async () => {
  const model = scriptedModel(() => "Seen.");
  const child = { name: "child", model, context };
  const { run } = await launch(flow({ name: "f", agents: [child], run: (_, ctx) => ctx.forward("look", child) }));
  for (const letter of "abcdefgh") await run(showing(photo(letter)), { session: "s" });
  expect(sentBy(model).slice(5)).toEqual(["abcdef", "defg", "defgh"]);
});
