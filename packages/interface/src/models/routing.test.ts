import { expect, it, vi } from "vitest";
import { calling, collect, setUp, toolOf } from "../harness.fixture.ts";
import { agent, createRuntime } from "../index.ts";
import { scriptedModel } from "../testing.ts";

const pay = toolOf("pay", "write", () => "paid", { needsApproval: true });
const saysItsId = ({ id }) =>
  scriptedModel(
    ({ messages }) =>
      id === "bad" ? new Error("retired") : messages.at(-1).content[0].text === "pay" ? calling("pay") : id,
    { id },
  );
const providers = { test: saysItsId };

it("asks a function for each run's model, and journals the choice", async () => {
  const model = vi.fn(({ data }) => `test/${data.plan}`);
  const { start } = await setUp([], { model }, { providers });
  const runs = await Promise.all(
    ["free", "paid"].map((plan) => start("hi", { data: { plan }, scope: "u", runId: plan, session: plan })),
  );
  for (const run of runs) {
    expect((await collect(run.events()))[1]).toMatchObject({
      type: "run.started",
      data: { model: `scripted/${run.id}` },
    });
    expect((await run.outcome()).output).toBe(run.id);
  }
  expect(model.mock.calls[0]).toEqual([
    { runId: "free", session: "free", scope: "u", data: { plan: "free" }, input: "hi" },
  ]);
});

it("keeps a run on its model after a pause and a restart, but chooses anew once it has failed", async () => {
  const first = await setUp(
    [],
    { model: ({ input }) => (input === "pay" ? "test/a" : "test/bad"), tools: [pay] },
    { providers },
  );
  const [paused, failed] = [await first.run("pay"), await first.run("hi")];
  await first.runtime.close();
  const { runtime } = await setUp([], { model: () => "test/b", tools: [pay] }, { providers, store: first.store });
  expect((await (await runtime.answer(paused.interrupts[0].id, { type: "approve" })).outcome()).output).toBe("a");
  expect((await (await runtime.resume(failed.runId)).outcome()).output).toBe("b");
});

it("takes a model that the function makes afresh, or a list", async () => {
  const routed = agent({ name: "a", model: ({ input }) => [saysItsId({ id: input }), "local"] });
  expect((await Promise.all(["x", "y"].map((id) => routed.run(id)))).map(({ output }) => output)).toEqual(["x", "y"]);
});

it.each([
  [() => JSON.parse("{"), "routing_failed", /could not choose its model: .*JSON.*Fix its model function/],
  [() => undefined, "invalid_config", /what its model function returned: give "provider\/id"/],
  [async () => "test/a", "invalid_config", /cannot be async/],
  [() => "nobody/a", "invalid_config", /no known provider.*local, test, or add it/],
  [() => "test/unpriced", "invalid_config", /price of "scripted\/unpriced" is not known/],
])("fails the run when the function gives no usable model (%#)", async (model, code, message) => {
  const { error } = await (await setUp([], { model, limits: { costUsd: 1 } }, { providers })).run();
  expect(error).toEqual({ code, message: expect.stringMatching(message) });
});

it.each([
  [{ model: [] }, {}, /model: this must not be empty/],
  [
    { model: ["local", { provider: "a", id: "b", baseURL: "" }] },
    {},
    /model\[1\]: there is no option "baseURL". Did you mean "baseUrl"/,
  ],
  [{ model: "local", parser: "ReAct" }, {}, /parser: give auto, native, react/],
  [{ model: "x/y" }, { providers: { x: { url: "" } } }, /providers.x: there is no option "url"/],
  [{ model: "x/y" }, { providers: { x: () => ({}) } }, /What provider "x" returned: give a Model/],
  [
    { model: "local" },
    { prices: { "gpt-6": { inputPerMTok: 1, outputPerMTok: 1 } } },
    /prices.gpt-6: name the model as provider\/id/,
  ],
])("refuses bad options (%#)", async (options, runtime, message) => {
  await expect(createRuntime({ agents: [{ name: "a", ...options }], ...runtime })).rejects.toThrow(message);
});
