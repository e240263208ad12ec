import { expect, it } from "vitest";
import { collect, gate, setUp } from "../../harness.fixture.ts";

it.each([
  ["no middleware", [], "half"],
  ["middleware that checks only inputs", [{ onInput() {} }], "half"],
  ["middleware that has yet to check the reply", [{ stream: true, onOutput() {} }], undefined],
])("stores the text of a stopped reply only if no hook could refuse it: %s", async (_, middleware, stored) => {
  const generate = (_, { onDelta }) => {
    onDelta({ type: "text", text: "half" });
    return gate().opened;
  };
  const { start, runtime } = await setUp([], { middleware, model: { provider: "own", id: "m", generate } });
  const run = await start();
  for await (const { type } of run.events()) if (type === "text.delta") break;
  await (await runtime.cancel(run.id)).outcome();
  expect((await collect(run.events())).find(({ type }) => type === "model.failed").data.text).toBe(stored);
});
