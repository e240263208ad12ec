import { describe, expect, it, onTestFinished, vi } from "vitest";
import { emptySession } from "../../core/state.ts";
import { flow, launch } from "../../harness.fixture.ts";
import { applyStored } from "../../journal/journal.ts";
import { decide } from "../../machine/decide.ts";

const asker = flow({ name: "asker", run: (_, ctx) => ctx.ask("why", "Why?") });
const waits = {
  sleeps: (ctx, name) => ctx.sleep(name, 3_600_000),
  questions: (ctx, name) => ctx.ask(name, "Why?"),
  approvals: (ctx, name) => ctx.step(name, () => 1, { needsApproval: true }),
  children: (ctx, name) => ctx.run(name, "asker", "go"),
};

async function pausedWith(count, wait) {
  const all = (_, ctx) => Promise.all(Array.from({ length: count }, (_, at) => wait(ctx, `s${at}`)));
  const launched = await launch([flow({ name: "wide", run: all }), asker]);
  const append = vi.spyOn(launched.store, "append");
  const paused = await launched.run();
  return { ...launched, paused, batches: append.mock.calls.map(([, { events }]) => events) };
}

/** How many fields and items are in the parts of `value` that are not yet in `seen`, to which they are added. */
function newIn(value, seen) {
  if (typeof value !== "object" || value === null || seen.has(value)) return 0;
  seen.add(value);
  return Object.values(value).reduce((sum, inner) => sum + 1 + newIn(inner, seen), 0);
}

/** The most that any one event copies, and the longest decision that follows every tenth. */
function workOf({ batches }) {
  const [most, seen] = [{ copied: 0, decided: 0 }, new WeakSet()];
  let state = emptySession;
  for (const text of batches.flat()) {
    state = applyStored(state, text, "s").state;
    most.copied = Math.max(most.copied, newIn(state, seen));
    if (state.seq % 10 === 0) most.decided = Math.max(most.decided, decide(state).length);
  }
  return most;
}

it.each(Object.keys(waits))("does no more for an event among many open %s than among few", async (kind) => {
  const [few, many] = [await pausedWith(130, waits[kind]), await pausedWith(260, waits[kind])];
  const [little, much] = [workOf(few), workOf(many)];
  expect(many.paused.status).toBe("paused");
  expect(much.copied).toBeLessThan(little.copied * 1.2);
  expect(much.decided).toBeLessThan(little.decided * 1.2 + 2);
  expect(Math.max(...many.batches.map(({ length }) => length))).toBeLessThan(400);
});

it("gives each of many questions its own answer, in whatever order they come", async () => {
  const { runtime, paused } = await pausedWith(200, waits.questions);
  const reply = ({ id, tool }) => runtime.answer(id, { type: "reply", value: tool });
  const [run] = await Promise.all(paused.interrupts.toReversed().map(reply));
  expect((await run.outcome()).output).toEqual(Array.from({ length: 200 }, (_, at) => `s${at}`));
});

describe("a long flow that has paused", () => {
  const names = Array.from({ length: 70 }, (_, at) => `q${at}`);
  const reply = async (runtime, { interrupts }) =>
    (await runtime.answer(interrupts[0].id, { type: "reply", value: interrupts[0].tool })).outcome();
  /** Asks every question at once, and makes one more step of each answer. */
  const asking = (noted = () => {}) =>
    vi.fn((_, ctx) =>
      Promise.all(
        names.map((name) => ctx.ask(name, "Why?").then((said) => ctx.step(`note ${name}`, () => noted(said) ?? said))),
      ),
    );

  it("takes an answer without being loaded or called again, and keeps its row short", async () => {
    const body = asking();
    const { runtime, store, run } = await launch(flow({ name: "f", run: body }));
    // The state is only reused until the garbage collector takes it, which this prevents.
    const held = vi.spyOn(globalThis, "WeakRef").mockImplementation(function strong(target) {
      return { deref: () => target };
    });
    onTestFinished(() => held.mockRestore());
    let outcome = await run();
    expect(outcome.interrupts.map(({ tool }) => tool)).toEqual(names);
    expect((await store.run(outcome.runId)).json.length).toBeLessThan(1_000);
    const snapshot = vi.spyOn(store, "snapshot");
    for (const _ of names) outcome = await reply(runtime, outcome);
    expect(outcome.output).toEqual(names);
    expect([body.mock.calls.length, snapshot.mock.calls.length]).toEqual([1, 0]);
  });

  it("lists the same actions from memory as another process reads from the journal", async () => {
    const { store, paused, approve } = await pausedWith(210, waits.approvals);
    const { actions } = await approve(paused);
    expect(actions.map(({ status }) => status)).toEqual(["done", ...Array(209).fill("pending")]);
    const there = await launch(asker, { store: { ...store } });
    expect((await (await there.runtime.get(paused.runId)).info()).actions).toEqual(actions);
  });

  it("is called again after another process has taken it further, and repeats no step", async () => {
    const noted = vi.fn();
    const here = await launch(flow({ name: "f", run: asking(noted) }));
    const there = await launch(flow({ name: "f", run: asking(noted) }), { store: { ...here.store } });
    let outcome = await here.run();
    for (const at of names.keys()) outcome = await reply(at % 9 === 4 ? there.runtime : here.runtime, outcome);
    expect(outcome.output).toEqual(names);
    expect(noted.mock.calls.flat()).toEqual(names);
  });

  it("leaves nothing to a new session of the same id", async () => {
    const { runtime, run } = await launch(flow({ name: "f", run: asking() }));
    const first = await run("go", { session: "s" });
    await (await runtime.cancel(first.runId)).outcome();
    await runtime.deleteSession("s");
    const { runId } = await run("again", { session: "s" });
    expect((await runtime.history("s")).map(({ content }) => content[0].text)).toEqual(["again"]);
    expect((await runtime.runs()).map((one) => one.runId)).toEqual([runId]);
  });
});
