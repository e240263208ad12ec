import { memoryStore } from "@agent/infra";
import { describe, expect, it, vi } from "vitest";
import { calling, setUp, toolOf, transcript } from "../harness.fixture.ts";

const tools = ["look", "refund", "admin_wipe"].map((name) => toolOf(name, "write", () => name));
const staff = { id: "ann", roles: ["x", "staff"], attributes: { plan: "pro" } };
const offered = (request) => request.tools.map(({ name }) => name).join(" ");

it.each([
  [{ allow: ["look", "ref*"] }, {}, "look refund"],
  [{ deny: "admin_*" }, {}, "look refund"],
  [[{ allow: ["*"] }, { deny: ["*n*d"] }, { allow: ["refund", "look"] }], {}, "look"],
  [{ allow: [] }, {}, ""],
  [{ deny: ["refund"], when: { scope: ["a", "b"] } }, { scope: "b" }, "look admin_wipe"],
  [{ deny: ["refund"], when: { scope: "a" } }, { scope: "c" }, "look refund admin_wipe"],
  [
    { allow: ["look"], unless: { data: { user: { roles: "staff" } } } },
    { data: { user: { roles: ["x", "staff"] } } },
    "look refund admin_wipe",
  ],
  [{ allow: ["look"], unless: { data: { user: { roles: "staff" } } } }, {}, "look"],
  [{ deny: ["look"], when: ({ data }) => data.n > 1 }, { data: { n: 2 } }, "refund admin_wipe"],
  [{ allow: ["look"], unless: { user: { roles: "staff" } } }, { user: staff }, "look refund admin_wipe"],
  [{ allow: ["look"], unless: { user: { roles: "staff" } } }, { user: { id: "staff" }, data: { user: staff } }, "look"],
  [{ allow: ["look"], unless: { user: { roles: "staff" } } }, { data: staff }, "look"],
  [{ allow: ["look"], unless: { user: { id: [7, "bo"], roles: "staff" } } }, { user: staff }, "look"],
  [{ allow: ["look"], when: { user: { id: [7, "bo"] } } }, { user: { id: "7" } }, "look"],
  [{ allow: ["look"], when: { user: { attributes: { plan: "free" } } } }, { user: staff }, "look refund admin_wipe"],
  [{ allow: ["look"], when: { user: { attributes: { plan: ["free", "pro"] } } } }, { user: staff }, "look"],
  [{ allow: ["look"], when: { user: { roles: "guest" } } }, {}, "look"],
  [{ allow: ["look"], when: { scope: "a", user: { roles: "guest" } } }, { scope: "b" }, "look refund admin_wipe"],
  [{ allow: ["look"], when: ({ user }) => user.id === "ann" }, { user: staff }, "look"],
  [{ deny: ["refund"] }, { tools: ["look", "refund"] }, "look"],
  [undefined, { tools: [] }, ""],
])("offers under %j and the run %j: %s", async (permissions, options, names) => {
  for (const [own, all] of [
    [{ permissions }, {}],
    [{}, { permissions }],
  ]) {
    const { run, model } = await setUp(["ok"], { tools, ...own }, all);
    await run("go", options);
    expect(offered(model.requests[0])).toBe(names);
  }
});

it("does not run, or name, a tool that the run may not use", async () => {
  const wipe = vi.fn();
  const own = [tools[0], toolOf("wipe", "write", wipe), toolOf("other", "write", wipe)];
  const { run, model } = await setUp([calling("wipe", "other"), "ok"], { tools: own, permissions: { deny: ["wipe"] } });
  await run("go", { tools: ["look", "wipe"] });
  expect(transcript(model.requests[1].messages).at(-1)).toBe(
    'error: There is no tool named "other". The tools are: look.',
  );
  expect(wipe).not.toHaveBeenCalled();
});

it("does not run an approved call whose permission has since been taken away", async () => {
  const [store, refund] = [memoryStore(), vi.fn()];
  const own = [toolOf("refund", "write", refund, { needsApproval: true })];
  const before = await setUp([calling("refund")], { tools: own }, { store });
  const [{ id }] = (await before.run()).interrupts;
  const { runtime } = await setUp(["ok"], { tools: own }, { store, permissions: { deny: ["refund"] } });
  expect((await (await runtime.answer(id, { type: "approve" })).outcome()).status).toBe("done");
  expect(refund).not.toHaveBeenCalled();
});

it("fails the run when a rule throws, at its start or at a call", async () => {
  for (const failsFrom of [1, 2]) {
    let count = 0;
    const when = () => (++count >= failsFrom ? undefined : false);
    const { run } = await setUp([calling("look")], { tools, permissions: { deny: ["refund"], when } });
    expect((await run()).error.code).toBe("guard_failed");
  }
});

it("refuses names that match no tool", async () => {
  await expect(setUp([], { tools, permissions: { deny: ["refnud"] } })).rejects.toThrow('deny "refnud"');
  await expect(setUp([], { tools }, { permissions: { deny: ["refnud"] } })).rejects.toThrow("of the runtime");
  await expect((await setUp([], { tools })).start("go", { tools: ["lok"] })).rejects.toThrow('has no tool "lok"');
});

it("registers tools after start, all or nothing, under the same permissions", async () => {
  const { run, runtime, model } = await setUp(["ok", calling("refund"), "ok"], {
    tools: [tools[0]],
    permissions: { deny: "admin*" },
  });
  await expect(runtime.register("a", tools[1], tools[0])).rejects.toThrow('Two tools are named "look"');
  await expect(runtime.register("b", tools[1])).rejects.toMatchObject({ code: "unknown_agent" });
  await run();
  await runtime.register("a", tools.slice(1));
  await run();
  expect(model.requests.map(offered)).toEqual(["look", "look refund", "look refund"]);
  expect(transcript(model.requests[2].messages).at(-1)).toBe("result: refund");
});

describe("middleware", () => {
  const hooks = ["onInput", "beforeModel", "afterModel", "beforeTool", "afterTool", "onOutput"];
  const payThenAnswer = ({ messages }) =>
    messages.some(({ role }) => role === "tool") ? "All paid" : calling(["pay", 5]);

  it("calls the hooks in order, the agent's before the runtime's, with the run's context and a copy", async () => {
    const seen = [];
    const noting = (name) =>
      Object.fromEntries(
        hooks.map((hook) => [
          hook,
          (subject, { agent, scope, data }) => {
            seen.push(`${name} ${hook} ${agent} ${scope} ${data.n}`);
            data.n = 2;
            if (typeof subject === "object") for (const key of Object.keys(subject)) subject[key] = null;
          },
        ]),
      );
    const tools = [toolOf("pay", "write", ({ n }) => `paid ${n}`)];
    const { run, runtime } = await setUp(
      payThenAnswer,
      { tools, middleware: [noting("own")] },
      { middleware: [noting("all")] },
    );
    const { session } = await run("go", { scope: "s", data: { n: 1 } });
    const order = [...hooks.slice(0, 5), "beforeModel", "afterModel", "onOutput"];
    expect(seen).toEqual(order.flatMap((hook) => [`own ${hook} a s 1`, `all ${hook} a s 1`]));
    expect(transcript(await runtime.history(session))).toEqual([
      "user: go",
      'assistant: pay{"n":5}',
      "result: paid 5",
      "assistant: All paid",
    ]);
  });
});
