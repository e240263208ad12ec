import fc from "fast-check";
import { expect, it } from "vitest";
import { emptySession } from "../../core/state.ts";
import { checked, fakeStore, launch, propertyRuns, scriptedModel, taking, toolOf } from "../../harness.fixture.ts";
import { applyStored } from "../../journal/journal.ts";
import { fromSnapshot, toSnapshot } from "../../journal/snapshot.ts";
import { counted, errorOf, expectWithin, image, price, session, text, textIn } from "./vendor.fixture.ts";

// Every piece of a conversation is a word of its own, such as "<3.result>". The vendor refuses some of the words, each
// from a turn of its own onwards, and has an off moment now and then. It may also refuse a turn's first
// requests whatever they hold, though not by its filter, whose word Belay takes.

const kinds = ["input", "image", "argument", "result", "reply"];
/** A reply is first sent in the turn after its own. */
const firstSentAfter = (kind) => (kind === "reply" ? 1 : 0);
const turn = fc.record({
  /** By kind, how many turns pass before the vendor refuses the piece. */
  refusedAfter: fc.record(
    Object.fromEntries(
      kinds.map((kind) => [kind, fc.oneof({ arbitrary: fc.constant(Infinity), weight: 5 }, fc.nat(2))]),
    ),
  ),
  code: fc.constantFrom("request_refused", "content_filtered", "unsupported_input"),
  hasOffMoment: fc.boolean(),
  passingRefusals: fc.oneof({ arbitrary: fc.constant(0), weight: 2 }, fc.nat(3)),
  restarts: fc.boolean(),
});

async function play(turns, context, limits) {
  const word = (at, kind) => `<${at}.${kind}>`;
  const [store, refused, writes, replies] = [fakeStore(), new Map(), [], []];
  let [now, isOff, lastWrite, hasFailed] = [0, false, -1, false];
  let toRefuse = 0;
  const model = scriptedModel(
    async (request) => {
      if (limits?.durationMs) await taking(100);
      if (toRefuse-- > 0) return errorOf("request_refused");
      const sent = textIn(request);
      const code = [...refused].find(([one]) => sent.includes(one))?.[1];
      if (code) return errorOf(code);
      if (isOff) {
        isOff = false;
        return errorOf("model_error");
      }
      const hasCalled = lastWrite === now || now >= turns.length;
      const calls = [{ name: "act", input: { n: now, note: word(now, "argument") } }];
      return counted(hasCalled ? word(now, "reply") : { calls }, request);
    },
    { price },
  );
  const act = ({ n }) => {
    lastWrite = n;
    return writes.push(n) && word(n, "result");
  };
  const tools = [toolOf("act", "write", act, { validate: (value) => ({ ok: true, value }) })];
  const definition = { name: "a", model, tools, context, limits, retry: { baseMs: 1 } };

  let launched = await launch(definition, { store });
  // More turns follow, in which the model makes no call. After the first of them, nothing new is refused.
  const last = turns.length + (limits ? 8 : 1);
  let failures = 0;
  for (; now <= last; now++) {
    const known = refused.size;
    for (const [at, { refusedAfter, code }] of turns.entries())
      for (const kind of kinds)
        if (at + refusedAfter[kind] + firstSentAfter(kind) <= Math.min(now, turns.length))
          refused.set(word(at, kind), code);
    isOff = turns[now]?.hasOffMoment;
    toRefuse = turns[now]?.passingRefusals ?? 0;
    if (turns[now]?.restarts) launched = await launched.runtime.close().then(() => launch(definition, { store }));
    const run = await launched.start([text(word(now, "input")), image(word(now, "image"))], session);
    const outcome = await run.outcome();
    const { status, runId } = outcome;
    if (limits) expectWithin(limits, outcome);
    const isRefused = (...some) => some.some((kind) => refused.has(word(now, kind)));
    const isDisturbed = turns[now]?.passingRefusals > 0 || isRefused("argument", "result");
    // Under a limit, a turn with a call may not fit. Once the vendor is steady, only one more turn may fail.
    const mayFail = limits ? now < turns.length || failures === 0 : isDisturbed || (refused.size > known && !hasFailed);
    expect(isRefused("input", "image") ? ["failed"] : mayFail ? ["failed", "done"] : ["done"]).toContain(status);
    hasFailed = status === "failed";
    if (hasFailed && now >= turns.length) failures++;
    if (hasFailed) continue;
    replies.push(word(now, "reply"));
    expect((await run.request(now < turns.length ? 2 : 1)).messages).toEqual(model.requests.at(-1).messages);
    if (now === last) expect((await checked(launched.runtime, { runId }, definition)).diff).toBeUndefined();
  }
  await launched.runtime.close();
  model.assertDone();
  expect(writes).toEqual([...new Set(writes)]);
  const said = turns
    .flatMap((_, at) => kinds.slice(0, writes.includes(at) ? 4 : 2).map((kind) => word(at, kind)))
    .concat(replies.slice(0, -1));
  return { store, writes, good: said.filter((one) => !refused.has(one)), sent: textIn(model.requests.at(-1)) };
}

const check = (test, ...more) =>
  fc.assert(fc.asyncProperty(fc.array(turn, { minLength: 3, maxLength: 7 }), ...more, test), {
    seed: 19,
    numRuns: propertyRuns,
  });

it("fails at most one turn for a refusal, and loses only what is refused", () =>
  check(async (turns) => {
    const { store, good, sent } = await play(turns, "everything");
    expect(good.filter((word) => !sent.includes(word))).toEqual([]);

    // A snapshot after any event leads to the same state.
    let [state, restored] = [emptySession, emptySession];
    for (const event of await store.read("s", 0)) {
      state = applyStored(state, event, "s").state;
      restored = await fromSnapshot(await toSnapshot(applyStored(restored, event, "s").state));
    }
    expect(restored).toEqual(JSON.parse(JSON.stringify(state)));
  }));

it("goes on too while the history is compacted, and the model still learns of every write", () =>
  check(async (turns) => {
    const { writes, sent } = await play(turns, { compactAtTokens: 4_000, keepRecent: 1, summarize: "rules" });
    expect(sent.match(/- done: act|"name":"act","arguments"/g)?.length ?? 0).toBe(writes.length);
  }));

const between = (min, max) => fc.integer({ min, max });
const limit = fc.oneof(
  fc.record({ modelCalls: between(2, 8) }),
  fc.record({ tokens: between(30_000, 60_000) }),
  fc.record({ costUsd: between(30, 60).map((thousands) => thousands / 1_000) }),
  fc.record({ durationMs: between(250, 900) }),
);

it("goes on under any limit that has room for two requests, and never passes it", () =>
  check(async (turns, limits) => void (await play(turns, "everything", limits)), limit));
