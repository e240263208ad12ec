import { join } from "node:path";
import { textOf } from "@agent/contracts";
import { describe, expect, it, vi } from "vitest";
import { calling, folderWith, setUp, toolOf, transcript } from "../harness.fixture.ts";
import { openStore } from "../index.ts";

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
    expect([await runtime.clearSession("s"), await runtime.clearSession("none"), await runtime.history("s")]).toEqual([
      true,
      false,
      [],
    ]);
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

it("prunes more than a page, and spares a session that gets an input at the last moment", async () => {
  const store = await openStore("memory");
  const { run, runtime } = await setUp(
    script,
    { tools },
    {
      store: {
        ...store,
        async deleteSession(session, seq) {
          if (session === "s550") await run("pay", { session });
          await new Promise(setImmediate);
          return store.deleteSession(session, seq);
        },
      },
    },
  );
  for (let n = 0; n < 600; n++) await run("hi", { session: `s${n}` });
  await new Promise((resolve) => setTimeout(resolve, 5));
  expect(await runtime.pruneSessions({ olderThanMs: 0 })).toHaveLength(599);
  expect(await runtime.sessions()).toMatchObject([{ session: "s550", status: "paused" }]);
  await expect(runtime.pruneSessions({})).rejects.toThrow(/olderThanMs: this is missing/);
});
