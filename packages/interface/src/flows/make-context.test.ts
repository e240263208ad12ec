import { expect, it, vi } from "vitest";
import { makeContext } from "./make-context.ts";

/** The step that `use` asks orchestration for. */
async function stepOf(use) {
  const step = vi.fn(async () => null);
  const members = { describe: () => ({}), bring: async () => new Map() };
  await use(makeContext({ step }, { name: "f", approvalTimeoutMs: 7 }, members));
  return step.mock.calls[0][0];
}

it("takes a step for a write unless it says otherwise, so that it is never simply tried again", async () => {
  const usual = await stepOf((ctx) => ctx.step("s", () => 1));
  expect(usual).toMatchObject({ effect: "write", timeoutMs: 60_000, tool: { effect: "write" } });
  expect(usual.approval).toBeUndefined();
  const options = { effect: "idempotent", timeoutMs: 5, needsApproval: true };
  const own = await stepOf((ctx) => ctx.step("s", () => 1, options));
  expect(own).toMatchObject({ effect: "idempotent", timeoutMs: 5, approval: {}, approvalTimeoutMs: 7 });
  expect(await stepOf((ctx) => ctx.read("s", () => 1, 5))).toMatchObject({ effect: "read", timeoutMs: 5 });
});

// A signature's hash is journalled. After a change to one of these, stored runs would fail with `flow_changed`.
it.each([
  [["step", { n: 1 }], (ctx) => ctx.step("s", () => 1, { input: { n: 1 } })],
  [["run", "w", "go"], (ctx) => ctx.run("s", "w", "go")],
  [["run", "w", { n: 1 }], (ctx) => ctx.pass("s", "w", { n: 1 })],
  [["run", "w", "go"], (ctx) => ctx.round("s", "w", { task: "go", repeatable: [] })],
  [["forward", "w", null], (ctx) => ctx.forward("s", "w")],
  [["forward", "w", "hint"], (ctx) => ctx.round("s", "w", { note: "hint", repeatable: [] })],
  [["ask", "Sure?"], (ctx) => ctx.ask("s", "Sure?")],
  ["sleep", (ctx) => ctx.sleep("s", 5)],
  [["read", "k"], (ctx) => ctx.board.read("s", "k")],
  [["write", { key: "k", value: 1, version: 0 }], (ctx) => ctx.board.write("s", "k", 1)],
])("signs a step as %j", async (signature, use) => {
  expect((await stepOf(use)).signature).toEqual(signature);
});
