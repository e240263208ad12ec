import fc from "fast-check";
import { expect } from "vitest";
import { transcript } from "../harness.fixture.ts";
import { Simulation, writes } from "./simulation.fixture.ts";

const seed = Number(process.env.BELAY_SEED ?? 20262);

const often = (weights) =>
  fc.constantFrom(...Object.entries(weights).flatMap(([name, weight]) => Array(weight).fill(name)));
const call = fc.record({
  name: often({ pay: 3, wire: 3, mail: 2, both: 2, look: 1, ask_person: 1, withdraw_call: 2 }),
  n: fc.nat(1),
});
const usualKinds = { say: 4, answer: 6, end: 3, wait: 6, cancel: 1, resume: 1, crash: 2, freeze: 1 };
const kindsWithRewinds = { ...usualKinds, say: 7, end: 6, rewind: 3 };
const kindsWithStoreFaults = { ...usualKinds, end: 5, crash: 1, outage: 2, mend: 3, fault: 3, clock: 1 };

function schedulesOf(kinds) {
  const action = fc.record({
    kind: often(kinds),
    slot: fc.nat(1),
    index: fc.nat(7),
    choice: fc.nat(3),
    ticks: fc.constantFrom(0, 1, 2, 6, 6, 6),
  });
  return fc.noBias(
    fc.record({
      replies: fc.array(fc.array(call, { maxLength: 3 }), { maxLength: 12, size: "max" }),
      actions: fc.array(action, { maxLength: 60, size: "max" }),
      keepSteps: fc.constantFrom(null, null, null, null, 0, 1),
    }),
  );
}

function expectNoRunHidden({ errors }, runs) {
  for (const { id, error } of errors.starts) {
    if (error.code === "commit_unknown") expect(error).toMatchObject({ runId: id, session: "s" });
    else
      expect([error.runId, runs.find((run) => run.id === id)], "a refusal hid a run").toEqual([undefined, undefined]);
  }
  for (const { id, error } of errors.waits) {
    expect(error.runId, "an error did not name its run").toBe(id);
    expect(error.code).not.toBe("commit_unknown");
  }
}

function expectNoWriteRepeated({ attempts, journal, model }) {
  for (const [at, attempt] of attempts.entries()) {
    expect(attempt.overlaps, "a retry started while the attempt before it was running").toBe(false);
    const before = journal.slice(0, attempt.seq);
    const reply = before.find((event) => event.content?.some((part) => part.id === attempt.callId));
    const known = transcript(model.requests[Number(reply.content[0].text.split(" ")[1])].messages).join("\n");
    for (const earlier of attempts.slice(0, at).filter(({ name, n }) => name === attempt.name && n === attempt.n)) {
      const since = before.slice(earlier.seq);
      // Only a model that has been sent the receipt may have the same thing done again.
      if (earlier.applied && !earlier.misjudged) expect(known).toContain(earlier.receipt);
      if (earlier.key !== attempt.key) continue;
      const isDecision = ({ answer, finding }) => answer?.type === "not-happened" || finding?.happened === false;
      expect(since.some(isDecision), "a write started twice without a decision").toBe(true);
    }
    const intent = before.findLastIndex(({ type, call }) => type === "tool.started" && call === attempt.callId);
    const isResult = ({ type, key, result }) => type === "tool.late" && key === attempt.key && !result.isError;
    expect(before.slice(0, intent).some(isResult), "a write started after its late result").toBe(false);
  }
}

function expectApprovalsHeld({ attempts, journal }) {
  for (const { name, n, callId, process, seq } of attempts) {
    const intent = journal.slice(0, seq).findLastIndex(({ type, call }) => type === "tool.started" && call === callId);
    expect(intent, "a write started with no stored intent").toBeGreaterThan(0);
    const before = journal.slice(0, intent);
    const isCalledOff = ({ type, call, run }) =>
      (type === "tool.withdrawn" && call === callId) || (type === "run.stopping" && run === journal[intent].run);
    expect(before.filter(isCalledOff)).toEqual([]);
    const asked = before.findLast(({ call, interrupt }) => call === callId && interrupt?.kind === "approval");
    if (!asked && !writes[name].needsApproval) continue;
    const { answer } = before.find(
      ({ type, interrupt }) => type === "interrupt.answered" && interrupt === asked.interrupt.id,
    );
    expect([answer.type, (answer.input ?? asked.interrupt.input).n, asked.version]).toEqual([
      "approve",
      n,
      process.version,
    ]);
  }
}

const rewindsIn = (journal) => journal.filter(({ type }) => type === "session.rewound");

function expectRewindsHeld({ attempts, journal, model }, history) {
  const told = [...history.matchAll(/ call (\w+) has this result:\n<receipt/g)].map(([, id]) => id);
  const hasLateResult = (id) => journal.some(({ type, call }) => type === "tool.late" && call === id);
  const toldTwice = told.filter((id, at) => told.indexOf(id) !== at && !hasLateResult(id));
  expect(toldTwice, "a result was told twice").toEqual([]);

  for (const rewind of rewindsIn(journal)) {
    const at = journal.indexOf(rewind);
    const isRewound = ({ run }) => rewind.runs.includes(run);
    // A reply's text names its request, so it can be told from any other.
    const replies = journal.filter((event) => event.type === "model.replied" && isRewound(event));
    const words = [...rewind.runs, ...replies.map(({ content }) => /^request \d+/.exec(content[0].text)[0])];
    const later = journal.slice(at).filter(({ type }) => type === "model.replied");
    const requests = later.map(({ content }) => model.requests[Number(content[0].text.split(" ")[1])].messages);
    for (const text of [history, ...requests.map((messages) => transcript(messages).join("\n"))])
      expect(text, "rewound words came back").not.toMatch(new RegExp(`\\b(${words.join("|")})\\b`));

    for (const earlier of attempts.filter(({ applied, misjudged }) => applied && !misjudged)) {
      if (!isRewound(journal.find(({ call }) => call === earlier.callId))) continue;
      const again = attempts.find(({ name, n, seq }) => name === earlier.name && n === earlier.n && seq > at);
      const askedAt = journal.findIndex(({ call }) => call === again?.callId);
      if (!again || askedAt < at) continue;
      // The model must have been given the result in a turn that still stands, before it asked anew.
      const hasReceipt = ({ type, mark, result, finding, answer }) =>
        (mark === "reused" || type !== "tool.finished") &&
        JSON.stringify([result, finding, answer]).includes("<receipt");
      expect(journal.slice(at, askedAt).some(hasReceipt), "a rewound write was made again").toBe(true);
    }
  }
}

function expectNothingLost({ accepted, attempts, journal }, runs, history) {
  const rewound = rewindsIn(journal).flatMap((rewind) => rewind.runs);
  for (const input of accepted.inputs) {
    const { status, json } = runs.find(({ id }) => id === input);
    if (status === "failed") expect(JSON.parse(json).info.error.code).toBe("crash_loop");
    if (status === "done" && !rewound.includes(input)) expect(history).toContain(`user: ${input}\n`);
  }
  for (const { id, answer } of accepted.answers) {
    const stored = journal.filter(({ type, interrupt }) => type === "interrupt.answered" && interrupt === id);
    expect(stored.map((event) => event.answer)).toEqual([answer]);
  }
  const results = JSON.stringify(journal.filter(({ type }) => type === "tool.finished" || type === "tool.late"));
  for (const { applied, threw, process, receipt } of attempts) {
    if (applied && !threw && !process.life.isDead)
      expect(results, "a write's own result was dropped").toContain(receipt);
  }
  const misjudged = attempts.filter((attempt) => attempt.misjudged && attempt.applied).map(({ key }) => key);
  for (const { applied, threw, key, receipt } of attempts) {
    if (applied && !threw && !misjudged.includes(key)) expect(history).toContain(receipt);
  }
}

/** Against the bank's own log, where no person has given a wrong answer about the call. */
async function expectTrueReceipts({ attempts, processes: [{ runtime }] }) {
  const runs = await runtime.runs();
  for (const { runId, actions } of runs) expect((await (await runtime.get(runId)).explain()).actions).toEqual(actions);
  for (const { callId, status } of runs.flatMap(({ actions }) => actions)) {
    const keys = attempts.filter((attempt) => attempt.callId === callId).map(({ key }) => key);
    // A call answers for the earlier attempts whose key it took over, and not for a later call that takes over its own.
    const last = attempts.findLastIndex((attempt) => attempt.callId === callId);
    const own = attempts.filter(({ key }, at) => keys.includes(key) && at <= last);
    expect(status, "a run that has ended has an action pending").not.toBe("pending");
    if (own.length > 0 && status !== "unknown" && !own.some(({ misjudged }) => misjudged))
      expect(status === "done", `the receipt says ${status}`).toBe(own.some(({ applied }) => applied));
  }
}

function expectValidRequests({ model, context, journal }) {
  model.assertDone();
  if (context || rewindsIn(journal).length > 0) return;
  const requests = model.requests
    .map(({ messages }) => JSON.stringify(messages).slice(0, -1))
    .sort((a, b) => a.length - b.length);
  expect(requests.filter((request, at) => at > 0 && !request.startsWith(requests[at - 1]))).toEqual([]);
}

/** What a journal shows of the paths that were taken. */
function featuresOf({ type, answer, reason, finding, interrupt, mark, edited, heartbeats }) {
  const verdict =
    finding && `${finding.happened}${finding.againAt ? " too soon" : ""}${finding.running ? " running" : ""}`;
  return [type, answer?.type, edited && "edited", reason, verdict, interrupt?.kind, mark, heartbeats]
    .filter(Boolean)
    .join(" ");
}

/** Plays `numRuns` seeded schedules on `layers`, checks the guarantees after each, and counts the paths that were taken. */
export async function playSchedules(layers, numRuns) {
  const seen = {};
  const schedules = schedulesOf(
    layers.hasStoreFaults ? kindsWithStoreFaults : layers.hasRewinds ? kindsWithRewinds : usualKinds,
  );
  await fc.assert(
    fc.asyncProperty(schedules, async ({ replies, actions, keepSteps }) => {
      const world = new Simulation(layers, replies, keepSteps);
      try {
        for (const slot of [0, 1]) await world.boot(slot);
        for (const next of [{ kind: "say", slot: 0, ticks: 6 }, ...actions]) await world.do(next);
        const runs = await world.finish();
        const history = `${transcript(await world.processes[0].runtime.history("s")).join("\n")}\n`;
        expect(world.surprises).toEqual([]);
        expectNoWriteRepeated(world);
        expectApprovalsHeld(world);
        expectRewindsHeld(world, history);
        expectNoRunHidden(world, runs);
        expectNothingLost(world, runs, history);
        await expectTrueReceipts(world);
        expectValidRequests(world);
        const errors = Object.entries(world.errors).flatMap(([by, all]) =>
          all.map(({ error }) => `${by} ${error.code}`),
        );
        for (const feature of [...world.journal.map(featuresOf), ...world.faults, ...errors])
          seen[feature] = (seen[feature] ?? 0) + 1;
      } finally {
        await world.close();
      }
    }),
    // Shrinking a schedule takes minutes, so it is done only on request.
    { seed, numRuns, endOnFailure: process.env.BELAY_SHRINK === undefined },
  );
  return seen;
}
