import { textOf } from "@agent/contracts";
import { expect, it } from "vitest";
import { calling, modelServer, setUp, sse, toolOf } from "../harness.fixture.ts";
import { isSummary, kilobyte, look, refusingAbove, sizeOf, textIn, working } from "./context.fixture.ts";

const session = "s";
const image = { type: "image", mediaType: "image/png", data: "aGk=" };
const payOrTalk = (reply) => (request) =>
  !isSummary(request) && textOf(request.messages.at(-1).content).startsWith("pay") ? calling(["pay", 1]) : reply;
const approve = async (runtime, { interrupts }) =>
  (await runtime.answer(interrupts[0].id, { type: "approve" })).outcome();

it.each([
  ["a text", [{ type: "text", text: kilobyte(1).repeat(60) }]],
  ["images", [{ type: "text", text: "Look." }, ...Array(20).fill(image)]],
])("goes on after an input that was too large by %s", async (_, content) => {
  const { run, model } = await setUp(refusingAbove(8_000, () => "Hi.", true));
  expect((await run([{ role: "user", content }], { session })).error.code).toBe("context_overflow");
  expect((await run("Sorry, just say hi.", { session })).output).toBe("Hi.");
  expect(textIn(model.requests.at(-1))).toContain("Sorry, just say hi.");
});

it("cuts a late result that does not fit to an artifact", async () => {
  const pay = toolOf("pay", "write", () => kilobyte(1).repeat(18), { needsApproval: true });
  const { run, runtime, model } = await setUp(refusingAbove(4_000, payOrTalk("Fine."), true), { tools: [pay] });
  const paused = await run("pay", { session });
  await run("Hello.", { session });
  expect((await approve(runtime, paused)).output).toBe("Fine.");
  const id = /The earlier pay call.*id \\"(a_\w+)/.exec(textIn(model.requests.at(-1)))[1];
  expect(await runtime.artifact(session, id)).toContain(kilobyte(1).repeat(18));
});

it("cuts recalled memories that do not fit", async () => {
  const { run, runtime, model } = await setUp(
    refusingAbove(8_000, () => "On its way.", true),
    { memory: { recall: true } },
  );
  for (let n = 0; n < 5; n++) await runtime.memory().store(kilobyte(n).repeat(9));
  expect((await run("Where is the lamp?")).output).toBe("On its way.");
  expect(textIn(model.requests.at(-1))).toMatch(/Memories from earlier.*Only the first.*Where is the lamp/);
});

it.each(["tiered", "sliding"])(
  "gives a paused run its whole goal back after newer ones compacted by %s",
  async (policy) => {
    const pay = toolOf("pay", "write", () => "Paid.", { needsApproval: true });
    const goal = `pay ${kilobyte(0).repeat(3)}and then email Bob.`;
    const { run, runtime, model } = await setUp(payOrTalk(kilobyte(1)), {
      tools: [pay],
      context: { policy, compactAtTokens: 4_000 },
    });
    await run("Hello.", { session });
    const paused = await run([{ role: "user", content: [{ type: "text", text: goal }, image] }], { session });
    for (let n = 0; n < 40; n++) await run(`Turn ${n}.`, { session });
    expect(textIn(model.requests.at(-1))).not.toContain("email Bob");
    await approve(runtime, paused);
    const stating = model.requests.at(-1).messages.filter(({ content }) => textOf(content).endsWith(goal));
    expect(stating.map(({ content }) => content[1])).toEqual([image]);
  },
);

it("pays for no summary at every step when the goal fills the window", async () => {
  const script = refusingAbove(8_000, working(30), true);
  const { run, model } = await setUp(script, { tools: [look], context: { summarize: "model" }, limits: { steps: 99 } });
  expect((await run(kilobyte(0).repeat(25))).output).toBe("Done.");
  expect(sizeOf(model.requests[0])).toBeGreaterThan(6_400);
  expect(model.requests.filter(isSummary)).toEqual([]);
});

it("does not take one server's window for that of another with the same model name", async () => {
  const message = "This model's maximum context length is 2000 tokens. However, you requested 9000 tokens.";
  const narrow = await modelServer((_, response) =>
    response.writeHead(400).end(JSON.stringify({ error: { message } })),
  );
  const wide = await modelServer((_, response) =>
    response.writeHead(200, { "content-type": "text/event-stream" }).end(sse({ content: kilobyte(1) }, "stop")),
  );
  const agents = Object.entries({ narrow, wide }).map(([name, { model }]) => ({ name, model }));
  const { runtime } = await setUp([], {}, { agents });
  expect((await (await runtime.start("narrow", "Hello.")).outcome()).error.code).toBe("context_overflow");
  for (let n = 0; n < 15; n++) await (await runtime.start("wide", "More.", { session })).outcome();
  expect(wide.requests.at(-1).body.messages).toHaveLength(29);
});
