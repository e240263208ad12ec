import { describe, expect, it, vi } from "vitest";
import { calling, collect, toolOf } from "../harness.fixture.ts";
import { agent, tool, z } from "../index.ts";
import { launch } from "../team.fixture.ts";
import { scriptedModel } from "../testing.ts";
import { checked, nodesOf, treeOf } from "./record.fixture.ts";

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

  it("has the session's earlier runs, and none of its later ones", async () => {
    const { runtime, run } = await launch(agent({ name: "a", model: scriptedModel(() => "ok") }));
    for (const runId of ["early", "middle", "late"]) await run(`${runId} words`, { runId, session: "s" });
    expect(JSON.stringify(await runtime.export("middle")).match(/\w+ words/g)).toEqual(["early words", "middle words"]);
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

  it("reads as the original does", async () => {
    const { source, paused, handle } = await imported();
    const original = await source.get(paused.runId);
    expect(await handle.explain()).toEqual(await original.explain());
    expect(await handle.request(1)).toEqual(await original.request(1));
    expect(await collect(handle.events())).toEqual(await collect(original.events()));
    expect(await handle.info()).toMatchObject({ status: "paused", imported: true });
  });

  it("never goes on, asks nobody and counts in no total", async () => {
    const { runtime, start, paused, execute, onInterrupt } = await imported();
    await expect(runtime.answer(paused.interrupts[0].id, { type: "approve" })).rejects.toThrow();
    for (const attempt of [
      () => runtime.resume(paused.runId),
      () => runtime.cancel(paused.runId),
      () => start("more", { session: paused.session }),
    ])
      await expect(attempt()).rejects.toMatchObject({ code: "read_only" });
    expect([await runtime.interrupts(), await runtime.check(), (await runtime.stats()).runs]).toEqual([[], [], 0]);
    expect([execute.mock.calls, onInterrupt.mock.calls]).toEqual([[], []]);
  });

  it("can be repeated, forked and deleted, and does not replace a real session", async () => {
    const { runtime, source, recording, paused } = await imported();
    await runtime.import(recording);
    const fork = await (await runtime.fork(paused.runId, { at: 1 })).outcome();
    expect(nodesOf(await treeOf(runtime, fork), "interrupt")).toHaveLength(1);
    await expect(source.import(recording)).rejects.toMatchObject({ code: "conflict" });
    expect(await runtime.deleteSession(paused.session)).toBe(true);
  });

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
