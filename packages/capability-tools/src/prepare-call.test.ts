import { expect, it } from "vitest";
import * as z from "zod";
import { toolRegistry } from "./registry.ts";
import { attemptTask } from "./task.fixture.ts";
import { tool } from "./tool.ts";

const pay = (options = {}) =>
  tool({ name: "pay", description: "d", input: z.object({ n: z.int() }), execute: () => "paid", ...options });
const prepare = async (one, toolset = {}) =>
  (await attemptTask("prepare", { tool: "pay", arguments: '{"n":5}' }, { tools: toolRegistry([one]), ...toolset }))
    .output;

it.each([
  ["no rule", undefined, undefined],
  ["true", true, {}],
  ["a rule that says yes", ({ n }) => n > 4, {}],
  ["a rule that says no", async ({ n }) => n > 5, undefined],
  ["a rule that returns nothing", () => {}, { note: expect.stringContaining("neither true nor false") }],
  ["a rule that throws", () => Promise.reject(new Error("down")), { note: "Its approval rule threw: down" }],
])("decides on approval from %s", async (_, needsApproval, approval) => {
  expect((await prepare(pay({ needsApproval }))).approval).toEqual(approval);
});

it("lets the agent's approvals override the tool's rule, unless the tool always asks", async () => {
  const approvalOf = async (one, rule) => (await prepare(one, { approvals: { pay: rule } })).approval;
  expect(await approvalOf(pay(), true)).toEqual({});
  expect(await approvalOf(pay({ needsApproval: true }), false)).toBeUndefined();
  expect(await approvalOf({ ...pay(), alwaysAsks: true }, false)).toEqual({});
});

it("keeps a rule from changing the arguments", async () => {
  const needsApproval = (input) => Boolean(input.n++);
  expect((await prepare(pay({ input: { type: "object" }, needsApproval }))).input).toEqual({ n: 5 });
});

it("passes on what orchestration must know of trust and of the time to approve", async () => {
  const toolset = { approvalTimeoutMs: 9, allowAfterUntrusted: (name) => name === "pay" };
  const expected = { untrusted: true, allowAfterUntrusted: true, approvalTimeoutMs: 9 };
  expect(await prepare(pay({ untrusted: true }), toolset)).toMatchObject(expected);
  expect((await prepare(pay({ approvalTimeoutMs: 3 }), toolset)).approvalTimeoutMs).toBe(3);
});

it("does not pin a default that holds a credential", async () => {
  const input = z.object({ n: z.int(), token: z.string().default("hunter2") });
  const prepared = await prepare(pay({ input }), { secrets: { foundIn: (text) => text.includes("hunter2") } });
  expect([prepared.input, prepared.transformed]).toEqual([{ n: 5 }, null]);
});

it("changes the fingerprint with the definition, but not with a default that is generated", async () => {
  const fingerprintOf = async (options) => (await prepare(pay(options))).fingerprint;
  const changes = [{}, { description: "e" }, { version: "2" }, { input: z.object({ n: z.number() }) }];
  expect(new Set(await Promise.all(changes.map(fingerprintOf))).size).toBe(changes.length);
  const input = z.object({ ref: z.string().default(() => crypto.randomUUID()), at: z.number().default(Date.now) });
  expect(await fingerprintOf({ input })).toBe(await fingerprintOf({ input }));
  expect(JSON.stringify(pay({ input }).inputSchema)).not.toContain("default");
});
