import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { crashTest, scriptedModel } from "belay-agent/testing";
import { expect, it } from "vitest";
import { openShop } from "../examples/support/shop.ts";
import { supportAgent } from "../examples/support/support.ts";
import { modelServer, project, root } from "./project.fixture.ts";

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
      input: `Refund ${cents} cents of order 12`,
      answer: ({ id, kind }) => void asked.set(id, kind),
      assert: () => expect([shop.order(12).refundedCents, [...asked.values()]]).toEqual([cents, kinds]),
    };
  });
});

function copy() {
  const source = join(root, "examples/support");
  const files = readdirSync(source).filter((name) => /\.(ts|yaml)$/.test(name));
  const made = project(Object.fromEntries(files.map((name) => [name, readFileSync(join(source, name))])));
  symlinkSync(join(root, "node_modules/libsql"), join(made.folder, "node_modules/libsql"), "junction");
  return made;
}

it("replays identically with the model's server stopped", async () => {
  const { belay } = copy();
  const { env, stop } = await modelServer(({ length }) =>
    length === 2 ? [["refund", { orderId: 3, cents: 100 }]] : "Done.",
  );
  await belay(["run", "Refund a dollar", "--run-id", "r"], { env });
  stop();
  expect((await belay(["replay", "r", "--check"], { env })).stdout).toMatch(/^Identical: 2 requests/);
});

it("has a data set that the script partly passes, and whose refunds reach no shop", async () => {
  const { belay, folder } = copy();
  const { tasks, warnings } = JSON.parse((await belay(["eval", "tasks.yaml", "--profile", "script", "--json"])).stdout);
  const passes = (id) => tasks.find((task) => task.id === id).trials[0].pass;
  expect([tasks.length, warnings, ["where-7", "refund-approved", "injected-link"].map(passes)]).toEqual([
    34,
    [],
    [true, true, false],
  ]);
  expect(openShop(join(folder, ".belay/shop.db")).order(12).refundedCents).toBe(0);
});

/** The README's demo: an approved refund, a kill once the money has moved, and a resume. */
async function expectOneRefund(env) {
  const { belay, folder } = copy();
  const paused = await belay(["run", "Refund 6000 cents of order 12", "--run-id", "demo", "--json"], { env });
  const { interrupts, actions } = JSON.parse(paused.stdout);
  expect(actions).toMatchObject([{ tool: "refund", input: { orderId: 12, cents: 6000 }, status: "pending" }]);
  expect((await belay(["approve", interrupts[0].id], { env: { ...env, SHOP_CRASH: "1" } })).code).toBe("SIGKILL");
  expect(await belay(["resume", "demo"], { env })).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(
      /refund had happened.*\nActions:\n {2}done +refund \{"orderId":12,"cents":6000\}\ndone:/s,
    ),
  });
  expect(openShop(join(folder, ".belay/shop.db")).order(12).refundedCents).toBe(6000);
  return belay(["run", "Where is order 12?"], { env });
}

it("does what the README says: killed during an approved refund, resumed, one refund", async () => {
  expect((await expectOneRefund({ BELAY_PROFILE: "script" })).stdout).toContain(" $60.00 has been refunded.");
});

// BELAY_CAPABLE_MODEL names one, such as local/ggml-org/SmolLM3-3B-GGUF.
it.runIf(process.env.BELAY_CAPABLE_MODEL)(
  "does so with a real model and no script",
  async () => {
    const { code, stderr } = await expectOneRefund({ BELAY_MODEL: process.env.BELAY_CAPABLE_MODEL });
    expect([code, stderr]).toEqual([0, expect.stringContaining("$60.00 has been refunded")]);
  },
  1_800_000,
);
