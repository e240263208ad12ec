import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { crashTest, scriptedModel } from "belay-agent/testing";
import { expect, it } from "vitest";
import { openShop } from "../examples/support/shop.ts";
import { supportAgent } from "../examples/support/support.ts";
import { project, root } from "./project.fixture.ts";

it.each([
  [1000, []],
  [20_000, ["approval"]],
])("refunds %i cents once, wherever the support example crashes, asking only for %j", async (cents, kinds) => {
  await crashTest(() => {
    const shop = openShop(":memory:");
    const asked = new Map();
    const model = scriptedModel([{ calls: [{ name: "refund", input: { orderId: 12, cents } }] }, "Refunded."]);
    return {
      agent: supportAgent(shop, model),
      input: "Refund order 12",
      answer: ({ id, kind }) => void asked.set(id, kind),
      assert: () => expect([shop.order(12).refundedCents, [...asked.values()]]).toEqual([cents, kinds]),
    };
  });
});

it("does what the README says: killed during an approved refund, resumed, one refund", async () => {
  const source = join(root, "examples/support");
  const files = readdirSync(source).filter((name) => name.endsWith(".ts"));
  const { belay, folder } = project(Object.fromEntries(files.map((name) => [name, readFileSync(join(source, name))])));
  symlinkSync(join(root, "node_modules/libsql"), join(folder, "node_modules/libsql"), "junction");
  const env = { BELAY_PROFILE: "script" };
  const paused = await belay(["run", "Refund 6000 cents of order 12", "--run-id", "demo", "--json"], { env });
  const { id } = JSON.parse(paused.stdout).interrupts[0];
  expect((await belay(["approve", id], { env: { ...env, SHOP_CRASH: "1" } })).code).toBe("SIGKILL");
  expect(await belay(["resume", "demo"], { env })).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("refund had happened"),
  });
  expect((await belay(["run", "Where is order 12?"], { env })).stdout).toContain(" $60.00 has been refunded.");
});
