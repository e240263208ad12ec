import { memoryStore } from "@agent/infra";
import { describe, expect, it, onTestFinished } from "vitest";
import { calling, folderWith, setUp, toolOf } from "./harness.fixture.ts";
import { createRuntime, flow, loadConfig } from "./index.ts";
import { scriptedModel } from "./testing.ts";

const ann = { id: "ann", roles: ["staff"], attributes: { plan: "pro" } };

describe("a run's user", () => {
  it("reaches all of the user's code, as a copy, in a child, after a handoff and in a fork", async () => {
    const seen = new Map();
    const note =
      (place, result) =>
      (...given) => {
        const { user } = given.at(-1);
        seen.set(place, [...(seen.get(place) ?? []), structuredClone(user)]);
        user.roles.push("admin");
        return typeof result === "function" ? result(...given) : result;
      };
    const look = toolOf("look", "read", note("tool", "ok"), { needsApproval: note("needsApproval", false) });
    const [first, second] = [scriptedModel([calling("transfer_to_second")]), scriptedModel([calling("look"), "done"])];
    const handedTo = {
      name: "second",
      model: note("model", second),
      instructions: note("instructions", "Help."),
      prompt: note("prompt", ({ request }) => request),
      middleware: [{ beforeTool: note("hook") }],
      permissions: { deny: ["look"], when: note("permission", false) },
      tools: [look],
    };
    const child = { name: "first", model: first, handoffs: [handedTo] };
    const root = flow({
      name: "root",
      agents: [child],
      async run(input, context) {
        await context.step("step", note("step", 1), { effect: "read" });
        note("flow")(context);
        return input === "go" ? context.run("child", child, input) : "forked";
      },
    });
    const runtime = await createRuntime({ agents: [root] });
    onTestFinished(() => runtime.close());
    const run = await runtime.start(root, "go", { user: ann });
    expect(await run.outcome()).toMatchObject({ status: "done", output: "done" });
    expect(await run.outcome()).not.toHaveProperty("user");
    const fork = await runtime.fork(run.id, { at: 1, input: "again" });
    await fork.outcome();
    expect((await fork.info()).user).toBe("ann");
    expect([...seen.keys()].sort().join(" ")).toBe(
      "flow hook instructions model needsApproval permission prompt step tool",
    );
    for (const user of [...seen.values()].flat()) expect(user).toEqual(ann);
  });

  it("is known to observers by its id alone, and is not passed on to the session's next run", async () => {
    const users = [];
    const observers = [{ onEvent: ({ type }, { user }) => type === "run.queued" && users.push(user) }];
    const { run, runtime } = await setUp(["one", "two"], {}, { observers });
    await run("go", { session: "s", user: ann });
    await run("go", { session: "s" });
    await runtime.close();
    expect(users).toEqual(["ann", undefined]);
  });

  const cyclic = {};
  cyclic.self = cyclic;
  it.each([
    ["ann", /user: give a user such as/],
    [null, /user: give a user such as/],
    [{}, /user\.id: this is missing/],
    [{ id: 7 }, /user\.id: this must be text/],
    [{ id: "a\u001fb" }, /control characters/],
    [{ id: "a", role: "staff" }, /Did you mean "roles"/],
    [{ id: "a", roles: "staff" }, /user\.roles: this must be a list/],
    [{ id: "a", roles: Array(101).fill("r") }, /at most 100 roles/],
    [{ id: "a", attributes: { text: "x".repeat(16_000) } }, /at most 16000 characters/],
    [{ id: "a", attributes: { seen: new Set() } }, /"seen" has no JSON form/],
    [{ id: "a", attributes: cyclic }, /user\.attributes: this must be plain JSON/],
  ])("is refused before anything is stored: case %#", async (user, message) => {
    const { start, runtime } = await setUp([]);
    await expect(start("go", { user })).rejects.toMatchObject({
      code: "invalid_input",
      message: expect.stringMatching(message),
    });
    expect(await runtime.runs()).toEqual([]);
  });

  it("is refused if redaction would change its id or a role, and loses a secret in its attributes", async () => {
    const secret = "hunter2-hunter2";
    const { start, run, store } = await setUp(["ok"], {}, { secrets: [secret] });
    for (const user of [{ id: secret }, { id: "a", roles: [secret] }])
      await expect(start("go", { user })).rejects.toMatchObject({ code: "secret_in_name" });
    await run("go", { session: "s", user: { id: "a", attributes: { id: secret } } });
    expect(JSON.stringify(await store.read("s", 0, 100))).toMatch(/"attributes/);
    expect(JSON.stringify(await store.read("s", 0, 100))).not.toContain(secret);
  });

  it("is exported without personal data unless that is kept, and is checked on import", async () => {
    const user = { id: "ann@example.com", roles: ["staff"], attributes: { mail: "bo@example.com" } };
    const { run, runtime } = await setUp(["ok"]);
    const { runId } = await run("go", { user });
    const shared = await runtime.export(runId);
    expect(JSON.stringify(shared)).not.toContain("example.com");
    expect(shared.events[0].user.roles).toEqual(["staff"]);

    const whole = await runtime.export(runId, { keepPersonalData: true });
    const { runtime: other } = await setUp([]);
    const edited = { ...whole, events: whole.events.with(0, { ...whole.events[0], user: "ann" }) };
    await expect(other.import(edited)).rejects.toThrow(/events\[0\]\.user: give a user/);
    expect((await (await other.import(whole)).info()).user).toBe(user.id);
  });

  it("filters runs, sessions and stats", async () => {
    const { run, runtime } = await setUp(["1", "2", "3", "4"], {}, { store: memoryStore() });
    await run("go", { session: "a", runId: "a1", scope: "x", user: ann });
    await run("go", { session: "a", runId: "b1", user: { id: "bo" } });
    await run("go", { session: "b", runId: "a2", scope: "y", user: ann });
    await run("go", { session: "c", scope: "x" });
    expect((await runtime.runs({ user: "ann" })).map(({ runId }) => runId)).toEqual(["a2", "a1"]);
    expect(await runtime.sessions({ scope: "x", user: "ann" })).toMatchObject([{ session: "a", user: "ann" }]);
    expect(await runtime.sessions({ user: "bo" })).toEqual([]);
    expect(await runtime.stats({ user: "bo" })).toMatchObject({ runs: 1 });
    expect(await runtime.stats({ user: "ann" })).toMatchObject({ runs: 2 });
    await expect(runtime.runs({ user: ann })).rejects.toThrow(/user: this must be text/);
  });

  it.each([
    ["{ scope: acme, user: }", /unless\.user/],
    ["{ user: { id: ann, roles: } }", /unless\.user\.roles/],
    ["{ user: { roles: [] } }", /unless\.user\.roles: this must not be empty/],
    ["{ user: { attributes: {} } }", /give id, roles or attributes/],
    ["{ user: { role: staff } }", /Did you mean "roles"/],
  ])("cannot be asked about as %s in YAML", async (condition, message) => {
    const yaml = `agents: [{ name: a, model: auto }]\npermissions: [{ deny: "*", unless: ${condition} }]`;
    await expect(loadConfig({ path: `${folderWith({ "belay.yaml": yaml })}/belay.yaml` })).rejects.toThrow(message);
  });
});
