import { describe, expect, it, vi } from "vitest";
import { memoryStore } from "../../packages/infra/src/index.ts";
import { toolOf } from "../../packages/interface/src/harness.fixture.ts";
import { agent, flow } from "../../packages/interface/src/index.ts";
import { askingAll, launch, saying, using } from "../../packages/interface/src/team.fixture.ts";

const secret = "hunter2-hunter2";
const named = `login-${secret}`;
const flowOf = (run, options) => flow({ name: "f", run, ...options });

/** A runtime with these secrets, and all that it has handed to its store. */
async function watched(agents, secrets = [secret]) {
  const store = memoryStore();
  const append = vi.spyOn(store, "append");
  return { ...(await launch(agents, { store, secrets })), stored: () => JSON.stringify(append.mock.calls) };
}

describe("a name that holds a secret", () => {
  const helper = saying("helper", "hi");

  it.each([
    ["step name", (work) => flowOf((_, ctx) => ctx.step(named, work))],
    ["step name", () => flowOf((_, ctx) => ctx.sleep(named, 1))],
    ["step name", () => flowOf((_, ctx) => ctx.ask(named, "Why?"))],
    ["step name", () => flowOf((_, ctx) => ctx.run(named, helper, "go"))],
    ["board key", () => flowOf((_, ctx) => ctx.board.write("note", named, 1))],
    ["agent name", () => flowOf((_, ctx) => ctx.run("child", saying(named, "hi"), "go"))],
    ["tool name", (work) => using("a", toolOf(named, "write", work))],
    ["tool name", () => agent({ name: "a", model: askingAll(named), workers: [saying(named, "hi")] })],
  ])("fails its run at once, and is not stored: %s (%#)", async (kind, make) => {
    const work = vi.fn();
    const { run, stored } = await watched(make(work));
    const { error } = await run();
    expect(error.code).toBe("secret_in_name");
    expect(error.message).toContain(`The ${kind} "login-[redacted]" holds a configured secret`);
    expect(work).not.toHaveBeenCalled();
    expect(stored()).not.toContain(secret);
  });

  it.each([{ runId: named }, { session: named }, { scope: named }, { tools: [`${named}*`] }, {}])(
    "is refused by start, which stores nothing: %j",
    async (options) => {
      const { start, stored } = await watched(saying(Object.keys(options).length > 0 ? "a" : named, "hi"));
      await expect(start("go", options)).rejects.toMatchObject({ code: "secret_in_name" });
      expect(stored()).toBe("[]");
    },
  );

  it("goes on once the step is renamed, without repeating the steps before it", async () => {
    const pay = vi.fn();
    let name = named;
    const { run, resume } = await watched(flowOf((_, ctx) => ctx.step("pay", pay).then(() => ctx.step(name, () => 7))));
    const failed = await run();
    name = "login";
    expect(await resume(failed)).toMatchObject({ status: "done", output: 7 });
    expect(pay).toHaveBeenCalledOnce();
  });

  it("still finds a run and a step that were stored before their names became secrets", async () => {
    const definition = flowOf((_, ctx) => ctx.step(named, () => 7, { needsApproval: true }));
    const before = await launch(definition);
    const paused = await before.run("go", { runId: named, session: named, scope: named });
    const after = await launch(definition, { store: before.store, secrets: [secret] });
    expect(await after.approve(paused)).toMatchObject({ status: "done", output: 7 });
  });
});

it("asks again under a name that is cut in the middle of a character", async () => {
  const schema = {
    "~standard": {
      validate: (value) => (value === "ok" ? { value } : { issues: [{ message: "No." }] }),
      jsonSchema: { input: () => ({ type: "string" }) },
    },
  };
  const { runtime, run } = await launch(flowOf((_, ctx) => ctx.ask(`${"a".repeat(179)}😀`, "Well?", { schema })));
  const reply = async ({ interrupts }, value) =>
    (await runtime.answer(interrupts[0].id, { type: "reply", value })).outcome();
  expect((await reply(await reply(await run(), "bad"), "ok")).output).toBe("ok");
});

it("works as ever when each of Belay's own words is a secret, and stores none of them as content", async () => {
  const team = () => {
    const payer = using(
      "payer",
      toolOf("pay", "idempotent", () => "paid", { needsApproval: true }),
    );
    return flowOf(async (input, ctx) => {
      await ctx.sleep("nap", 0);
      await ctx.board.write("note", "k", 1);
      const echo = await ctx.step("echo", () => ({ type: input, [input]: 1 }), { input: { role: input } });
      return [echo, await ctx.ask("why", "Why?"), await ctx.run("pay", payer, "go")];
    });
  };
  const play = async (secrets, input) => {
    const { runtime, run, approve, stored } = await watched(team(), secrets);
    const [question] = (await run(input)).interrupts;
    const answer = () => runtime.answer(question.id, { type: "reply", value: "so" });
    const { output } = await approve(await (await answer()).outcome());
    await answer();
    return { output, stored: stored() };
  };
  const plain = await play([], "go");
  const words = [...new Set(plain.stored.match(/(?<=")[a-z][a-zA-Z._-]{7,}(?=\\?")/g))];
  expect(words).toEqual(expect.arrayContaining(["tool.finished", "approval", "question", "idempotent", "prepared"]));

  const { output, stored } = await play([...words, "correcthorse"], "correcthorse");
  expect(output).toEqual([{ type: "[redacted]", "[redacted]": 1 }, "so", "paid"]);
  expect(stored).not.toContain("correcthorse");
});
