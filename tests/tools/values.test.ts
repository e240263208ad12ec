import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { everyVendor, vendor } from "../../packages/capability-llm/src/vendors/vendors.fixture.ts";
import { folderWith, gate, setUp, toolOf, untilAborted } from "../../packages/interface/src/harness.fixture.ts";
import { z } from "../../packages/interface/src/index.ts";

const asking = (name, input) => ({ calls: [{ name, input }] });

it("gives a tool its Date after an approval and a restart", async () => {
  const execute = vi.fn();
  const store = `sqlite:${join(folderWith(), "runs.db")}`;
  const deploy = (script) => {
    const input = z.object({ stops: z.array(z.object({ due: z.date(), id: z.bigint() })) });
    return setUp(script, { tools: [toolOf("book", "write", execute, { input, needsApproval: true })] }, { store });
  };
  const stops = [{ due: "2030-01-31T09:00:00.000Z", id: "7" }];
  const before = await deploy([asking("book", { stops })]);
  const [approval] = (await before.run()).interrupts;
  expect(approval.input).toEqual({ stops });
  await before.runtime.close();

  const { runtime } = await deploy(["ok"]);
  expect((await (await runtime.answer(approval.id, { type: "approve" })).outcome()).status).toBe("done");
  expect(execute.mock.calls.map(([input]) => input)).toEqual([{ stops: [{ due: new Date(stops[0].due), id: 7n }] }]);
});

it("asks a person about a write whose generator timed out, and takes no further step of it", async () => {
  const [send, closed] = [vi.fn(), gate()];
  async function* execute(_, { signal }) {
    try {
      await untilAborted(signal).catch(() => {});
      yield "working";
      send();
    } finally {
      closed.open();
    }
  }
  const { run } = await setUp([asking("pay", {})], { tools: [toolOf("pay", "write", execute, { timeoutMs: 200 })] });
  expect(await run()).toMatchObject({ status: "paused", interrupts: [{ kind: "unknown-outcome", tool: "pay" }] });
  await closed.opened;
  expect(send).not.toHaveBeenCalled();
});

it.each(everyVendor)("shows %s respelled schemas, and a result's image, in forms that it accepts", async (name) => {
  const node = z.lazy(() =>
    z.object({ due: z.date(), tags: z.map(z.int(), z.bigint()), kids: z.array(node.describe("child")) }),
  );
  const properties = {
    time: { type: "string", pattern: "^\\d\\d\\:\\d\\d$" },
    amount: { type: "number", minimum: 0, exclusiveMinimum: true },
    note: { nullable: true, allOf: [{ type: "string" }] },
    more: { type: "object", properties: [] },
  };
  const shot = new Blob([Buffer.from("89504e470d0a1a0a00", "hex")]);
  const tools = [
    toolOf("tree", "read", () => "", { input: node }),
    toolOf("look", "read", () => ({ shot }), { input: { type: "object", properties } }),
  ];
  const fake = await vendor(name);
  fake.steps.push({ calls: [["look", { time: "09:30" }]] }, "Done.");
  const { run, runtime } = await setUp([], { model: fake.model, tools });
  const { status, session } = await run();
  expect([status, fake.refusals]).toEqual(["done", []]);
  expect((await runtime.history(session))[2].content[0].content.map(({ type }) => type)).toEqual(["text", "image"]);
});
