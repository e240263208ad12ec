import { expect, it, vi } from "vitest";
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
