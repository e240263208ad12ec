import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { textOf } from "../../packages/contracts/src/index.ts";
import {
  calling,
  fakeClock,
  folderWith,
  gate,
  pass,
  setUp,
  toolOf,
  transcript,
} from "../../packages/interface/src/harness.fixture.ts";
import { eventsOf } from "../../packages/orchestration/src/harness.fixture.ts";
import { textIn } from "../../packages/orchestration/src/long-runs.fixture.ts";

/** A write whose first attempt outlives its timeout, until the test ends it. */
async function timedOut(options = {}, script = ["ok"], runtimeOptions = {}) {
  const bank = gate();
  const pay = vi.fn(() => "paid again").mockReturnValueOnce(bank.opened.then((end) => end()));
  const tools = [toolOf("pay", "write", pay, { timeoutMs: 100, ...options })];
  const world = await setUp([calling("pay"), ...script], { tools }, runtimeOptions);
  const run = await world.start("go", { runId: "r", session: "s" });
  await pass(200);
  const end = async (how) => {
    bank.open(how);
    await pass(0);
  };
  return { ...world, run, pay, tools, end, status: async () => (await run.info()).status };
}

it("records a late result that comes after its runtime has closed", async () => {
  fakeClock();
  const store = `sqlite:${join(folderWith(), "belay.db")}`;
  const { runtime, tools, end } = await timedOut({}, [], { store });
  await runtime.close();
  await end(() => "paid late");
  const later = await setUp(["ok"], { tools }, { store });
  expect((await (await later.runtime.resume("r")).outcome()).status).toBe("done");
  expect(transcript(await later.runtime.history("s"))).toContain("result: paid late");
});

describe("artifacts", () => {
  const long = `Start \0 ${"🧗 filler ".repeat(5_000)}The code is (4711). ${"more ".repeat(2_000)}End \ud83d`;
  const dump = toolOf("dump", "read", ({ n = long.length }) => long.slice(0, n));
  const idIn = (request) => /id \\"(a_\w+)/.exec(textIn(request))[1];
  const reading = (input) => (request) => ({
    calls: [{ name: "read_artifact", input: { id: idIn(request), ...input } }],
  });
  const lastResult = ({ messages }) => textOf(messages.at(-1).content[0].content);

  it("shows the start of a large result, then offers a tool that searches it", async () => {
    const { start, model, runtime } = await setUp(
      [calling(["dump", 20_000]), calling("dump"), reading({ search: "CODE IS (" }), "4711"],
      { tools: [dump] },
    );
    const run = await start();
    const [whole, cut] = await eventsOf(run, "tool.finished");
    expect([whole.output.length, whole.artifact, cut.output.length < 2_200]).toEqual([20_000, undefined, true]);
    expect(model.requests.map(({ tools }) => tools.length)).toEqual([1, 1, 2, 2]);
    expect(lastResult(model.requests[3])).toMatch(/^At 50012: .*The code is \(4711\)\./);
    expect(await runtime.artifact(run.session, cut.artifact)).toBe(long);
    expect(await eventsOf(run, "run.resumed")).toEqual([]);
  });

  it("gives all of it page by page after a restart, without cutting a character, and keeps it out of the journal's events", async () => {
    const store = `sqlite:${join(folderWith({}), "runs.db")}`;
    const first = await setUp([calling("dump"), "Got it."], { tools: [dump] }, { store });
    await first.run("go", { session: "s" });
    await first.runtime.close();

    const pages = [];
    const script = (request) => {
      if (request.messages.at(-1).role !== "tool") return reading({ length: 15_999 })(request);
      const [, page, offset] = /^(.*)\n\[Characters.*?(?:offset (\d+)|end)\.\]$/s.exec(lastResult(request));
      pages.push(page);
      return offset ? reading({ offset: Number(offset), length: 15_999 })(request) : "Read.";
    };
    const { run, runtime } = await setUp(script, { tools: [dump], context: "everything" }, { store });
    await run("Read it.", { session: "s" });
    expect([pages.join("") === long, pages.slice(0, -1).every((page) => page.isWellFormed())]).toEqual([true, true]);
    expect(transcript(await runtime.history("s"))[2].length).toBeLessThan(2_200);
  });

  it("keeps an artifact to its session, free of credentials, and deletes it with the session", async () => {
    const secret = "hunter2-hunter2";
    const leak = toolOf("leak", "write", () => `${"x".repeat(1_990)}${secret}${"y".repeat(30_000)}`);
    let id: string;
    const script = [calling("leak"), "ok", () => ({ calls: [{ name: "read_artifact", input: { id } }] }), "ok"];
    const { start, run, model, runtime } = await setUp(script, { tools: [leak] }, { secrets: [secret] });
    [{ artifact: id }] = await eventsOf(await start("go", { session: "mine" }), "tool.finished");
    await run("go", { session: "other" });
    expect(lastResult(model.requests[3])).toMatch(/has no artifact with that id/);
    expect(textIn(model.requests[1]) + (await runtime.artifact("mine", id))).toMatch(/^(?!.*hunter).*x\[redacted\]y/s);
    await runtime.deleteSession("mine");
    expect(await runtime.artifact("mine", id)).toBeUndefined();
  });
});

describe("stored sessions", () => {
  const day = 86_400_000;
  const tools = [
    toolOf("pay", "write", () => "Paid.", { needsApproval: true }),
    toolOf("ship", "write", () => Promise.reject(new Error("The line dropped."))),
  ];
  const script = ({ messages }) => {
    const text = textOf(messages.at(-1).content);
    return /^(pay|ship)$/.test(text) ? calling(text) : text === "fail" ? new Error("No.") : "ok";
  };

  describe.each(["memory", "sqlite"])("on %s", (kind) => {
    const address = () => (kind === "memory" ? kind : `sqlite:${join(folderWith({}), "runs.db")}`);
    const open = (store = address()) => setUp(script, { tools }, { store, sweepMs: false });

    it("lists sessions with their latest run, by scope and by page", async () => {
      const { run, runtime } = await open();
      await run("hi", { session: "a", scope: "u" });
      await run("hi", { session: "b" });
      await run("pay", { session: "a" });
      expect(await runtime.sessions({ after: "b" })).toEqual([
        { session: "a", scope: "u", agent: "a", title: "pay", status: "paused", updatedAt: expect.any(String) },
      ]);
      expect((await runtime.sessions()).map(({ session }) => session)).toEqual(["b", "a"]);
      expect(await runtime.sessions({ scope: "v" })).toEqual([]);
    });

    it("clears a conversation, but not its runs, its scope or a write that may have happened", async () => {
      const { run, runtime, model } = await open();
      await run("ship", { session: "s", scope: "u" });
      const { runId } = await run("fail", { session: "s" });
      expect([await runtime.clearSession("s"), await runtime.clearSession("none"), await runtime.history("s")]).toEqual(
        [true, false, []],
      );
      await expect(runtime.resume(runId)).rejects.toMatchObject({ code: "superseded" });
      await expect(run("hi", { session: "s", scope: "v" })).rejects.toMatchObject({ code: "scope_mismatch" });

      expect((await run("ship", { session: "s" })).interrupts).toMatchObject([{ kind: "unknown-outcome" }]);
      expect([transcript(model.requests.at(-1).messages), (await runtime.runs()).length]).toEqual([["user: ship"], 3]);
      await expect(runtime.clearSession("s")).rejects.toMatchObject({ code: "session_busy" });
    });

    it("prunes by age, but never a session that waits for something", async () => {
      const { run, runtime } = await open();
      for (const [session, ...inputs] of [
        ["done", "hi"],
        ["failed", "fail"],
        ["paused", "pay", "hi"],
        ["fresh", "hi"],
      ]) {
        for (const input of inputs) await run(input, { session });
      }
      await run("ship", { session: "unknown" });
      await (await runtime.cancel((await run("ship", { session: "unknown" })).runId)).outcome();
      vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 31 * day });
      try {
        await run("hi", { session: "fresh" });
        for (const dryRun of [true, false])
          expect(await runtime.pruneSessions({ olderThanMs: 30 * day, dryRun })).toEqual(["failed", "done"]);
      } finally {
        vi.useRealTimers();
      }
      expect((await runtime.sessions()).map(({ session }) => session)).toEqual(["unknown", "fresh", "paused"]);
    });
  });
});
