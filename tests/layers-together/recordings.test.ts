import { describe, expect, it, vi } from "vitest";
import { BelayError } from "../../packages/contracts/src/index.ts";
import { calling, toolOf } from "../../packages/interface/src/harness.fixture.ts";
import { agent, guards, tool, z } from "../../packages/interface/src/index.ts";
import { checked } from "../../packages/interface/src/recordings/record.fixture.ts";
import { launch, saying } from "../../packages/interface/src/team.fixture.ts";
import { assertReplay, scriptedModel } from "../../packages/interface/src/testing.ts";

const token = `ghp_${"a1B2".repeat(9)}`;
const [email, card] = ["buyer@example.com", "4111 1111 1111 1111"];

function mailer() {
  const execute = ({ to }) => ({
    to,
    password: "hunter2hunter2",
    log: `${token} ${card} ${"long ".repeat(5000)} ${email}`,
  });
  const mail = tool({ name: "mail", description: "Mail.", input: z.object({ to: z.email() }), execute });
  const model = scriptedModel([{ calls: [{ name: "mail", input: { to: email } }] }, `Sent to ${email}.`]);
  return agent({
    name: "a",
    model,
    instructions: ({ data }) => `Serve ${data.user}. The code is own-secret-77.`,
    tools: [mail],
  });
}

describe("an export", () => {
  const mailed = async () => {
    const { runtime, run } = await launch(mailer(), { secrets: ["own-secret-77"] });
    return { runtime, outcome: await run(`Write to ${email}`, { data: { user: email } }) };
  };

  it("holds no credential or personal data, in any event, manifest or artifact", async () => {
    const { runtime, outcome } = await mailed();
    const recording = await runtime.export(outcome.runId);
    expect(Object.keys(recording.artifacts)).toHaveLength(1);
    for (const text of [token, email, card, "hunter2", "own-secret-77"])
      expect(JSON.stringify(recording)).not.toContain(text);
    const kept = JSON.stringify(await runtime.export(outcome.runId, { keepPersonalData: true }));
    expect([token, "hunter2", email, card].map((text) => kept.includes(text))).toEqual([false, false, true, true]);
  });

  it("is compared after the same redaction", async () => {
    const { runtime, outcome } = await mailed();
    const result = await checked(runtime, outcome, mailer(), { secrets: ["own-secret-77"] });
    expect([result.diff, result.requests]).toEqual([undefined, 2]);
    expect(result.unchecked).toEqual([expect.stringContaining("its arguments were redacted")]);
  });
});

describe("an import", () => {
  async function imported() {
    const [execute, onInterrupt] = [vi.fn(() => "paid"), vi.fn()];
    const payer = agent({
      name: "a",
      model: scriptedModel(() => calling("pay")),
      tools: [toolOf("pay", "write", execute, { needsApproval: true })],
    });
    const source = await launch(payer);
    const paused = await source.run();
    const recording = JSON.parse(JSON.stringify(await source.runtime.export(paused.runId)));
    const target = await launch(payer, { onInterrupt, sweepMs: 10 });
    return {
      ...target,
      source: source.runtime,
      paused,
      recording,
      execute,
      onInterrupt,
      handle: await target.runtime.import(recording),
    };
  }

  it.each([
    ["is not a recording", () => ({ hello: 1 })],
    ["newer Belay", (one) => ({ ...one, version: 2 })],
    ["newer Belay", (one) => ({ ...one, events: [...one.events, { v: 1, type: "moon.rose", run: "", at: 1 }] })],
    ["damaged or edited", (one) => ({ ...one, events: one.events.slice(1) })],
    ["has no event of its run", (one) => ({ ...one, runId: "other" })],
  ])("refuses one that %s, and stores nothing", async (reason, spoil) => {
    const { runtime } = await launch([]);
    await expect(runtime.import(spoil((await imported()).recording))).rejects.toThrow(reason);
    expect(await runtime.runs()).toEqual([]);
  });
});

describe("a fork", () => {
  /** Another runtime, which has the run only from its export. */
  async function importedRun(root, input) {
    const [source, { runtime }] = [await launch(root), await launch(root)];
    const { runId } = await source.run(input);
    await runtime.import(JSON.parse(JSON.stringify(await source.runtime.export(runId))));
    return (at) => runtime.fork(runId, { at });
  }

  it.each([1, 2])("sends words for an image that an export took out, at step %i", async (at) => {
    const model = scriptedModel(({ messages }) => (messages.at(-1).role === "tool" ? "bye" : calling("look")));
    const one = agent({ name: "a", model, tools: [toolOf("look", "read", () => "seen")] });
    const fork = await importedRun(one, [{ type: "image", mediaType: "image/png", data: "AAAA" }]);
    await (await fork(at)).outcome();
    expect(model.requests.at(-1).messages.find(({ role }) => role === "user").content).toEqual([
      { type: "text", text: "[image/png, left out of the recording]" },
    ]);
  });
});

describe("a change", () => {
  const look = (more) => toolOf("look", "read", () => "row ".repeat(400), more);
  const pay = (more) => toolOf("pay", "write", () => "paid", more);
  const busy = new BelayError("rate_limited", "Slow down.", { class: "transient" });
  const shop = (more) =>
    agent({
      name: "shop",
      model: scriptedModel([busy, calling("look"), calling(["pay", 70]), "bye"]),
      instructions: "Be kind.\nBe quick.",
      tools: [look(), pay()],
      retry: { baseMs: 1 },
      ...more,
    });

  it("makes assertReplay reject with a diff", async () => {
    const { runtime, run } = await launch(shop());
    const recording = await runtime.export((await run()).runId);
    await assertReplay(recording, { agents: [shop()] });
    await expect(assertReplay(recording, { agents: [shop({ instructions: "Be kind.\nBe slow." })] })).rejects.toThrow(
      "  Be kind.\n- Be quick.\n+ Be slow.\n",
    );
  });
});

describe("guards", () => {
  it("are told that it is a replay, and a judge is not asked", async () => {
    const judge = scriptedModel(() => '{"reason":"fine","flagged":false}');
    const onInput = vi.fn();
    const one = saying("a", "hi", { middleware: [{ onInput }, guards.moderation({ model: judge })] });
    const { runtime, run } = await launch(one);
    const outcome = await run();
    const asked = judge.requests.length;
    expect(await checked(runtime, outcome, one)).not.toHaveProperty("diff");
    expect([asked, judge.requests.length]).toEqual([1, 1]);
    expect(onInput.mock.calls.map(([, { replaying }]) => replaying)).toEqual([undefined, true]);
  });
});

it("passes over a default that is new at every call", async () => {
  const input = z.object({
    id: z
      .string()
      .optional()
      .transform((id) => id ?? crypto.randomUUID()),
  });
  const tools = [tool({ name: "note", description: "Note.", input, execute: () => "ok" })];
  const one = agent({ name: "a", model: scriptedModel([calling("note"), "bye"]), tools });
  const { runtime, run } = await launch(one);
  expect(await checked(runtime, await run(), one)).not.toHaveProperty("diff");
});

it("says so when redaction may be the cause of a difference", async () => {
  const one = saying("a", "hi", { instructions: ({ data }) => `Serve ${data.user.split("@")[1]}.` });
  const { runtime, run } = await launch(one);
  const outcome = await run("go", { data: { user: "buyer@example.com" } });
  expect((await checked(runtime, outcome, one)).diff).toContain("export with --keep-personal-data");
  await assertReplay(await runtime.export(outcome.runId, { keepPersonalData: true }), { agents: [one] });
});
