import { expect, it } from "vitest";
import { fakeContext, giving } from "./context.fixture.ts";
import { runPipeline } from "./pipeline.ts";

it("shows the conversation to the first agent alone, and passes each output on as a value", async () => {
  const { ctx, steps } = fakeContext({ a: giving({ cents: 5 }), b: ({ cents }) => ({ cents: cents * 2 }) });
  expect(await runPipeline(ctx, ["a", "b", "b"])).toEqual({ cents: 20 });
  expect(steps).toEqual([
    { step: "1 a", method: "forward", agent: "a" },
    { step: "2 b", method: "pass", agent: "b", value: { cents: 5 } },
    { step: "3 b", method: "pass", agent: "b", value: { cents: 10 } },
  ]);
});

it("stops at a stage that fails", async () => {
  const { ctx, names } = fakeContext({ a: giving(new Error("down")), b: giving("ok") });
  await expect(runPipeline(ctx, ["a", "b"])).rejects.toThrow("down");
  expect(names()).toEqual(["1 a"]);
});

it("keeps a step's name within 200 characters", async () => {
  const long = "x".repeat(200);
  const { ctx, names } = fakeContext({ [long]: giving("ok") });
  await runPipeline(ctx, [long]);
  expect(names()).toEqual([`1 ${long.slice(2)}`]);
});
