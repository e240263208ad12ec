import { BelayError, ToolError } from "@agent/contracts";
import fc from "fast-check";
import { expect, it } from "vitest";
import { crashEverywhere } from "../crashes.fixture.ts";
import {
  createRuntime,
  fakeStore,
  mortal,
  propertyRuns,
  scriptedModel,
  toolOf,
  transcript,
} from "../harness.fixture.ts";
import { teams, world } from "../teams.fixture.ts";

const kinds = ["read", "idempotent", "write", "flaky_read", "flaky_write", "refusing_write", "throwing_read", "absent"];
const scenarios = fc.record({
  steps: fc.array(
    fc.record({
      calls: fc.array(fc.record({ name: fc.constantFrom(...kinds), ticks: fc.nat(2) }), { minLength: 1, maxLength: 3 }),
      trouble: fc.constantFrom(undefined, undefined, "outage", "cut"),
    }),
    { maxLength: 4 },
  ),
  limit: fc.constantFrom(10, 10, 2),
});

/** The outside world, which a crash does not reset, and an agent that acts on it. */
function worldOf({ steps, limit }) {
  const world = { attempts: [], applied: [], keys: new Map(), modelCalls: [] };
  const isFirst = (n) => world.attempts.filter((other) => other === n).length === 1;
  const acting = (name, effect, refusal = () => undefined) =>
    toolOf(name, effect, async ({ n }, { idempotencyKey }) => {
      world.attempts.push(n);
      world.keys.set(n, new Set(world.keys.get(n)).add(idempotencyKey));
      const error = refusal(n);
      if (!error && effect === "write") world.applied.push(n);
      for (let tick = 0; tick < steps[Math.floor(n / 10)].calls[n % 10].ticks; tick++) await new Promise(setImmediate);
      if (error) throw error;
      return `ok ${n}`;
    });
  const flaky = (n) => isFirst(n) && new ToolError("busy", { class: "transient" });
  const tools = [
    ...["read", "idempotent", "write"].map((effect) => acting(effect, effect)),
    acting("flaky_read", "read", flaky),
    acting("flaky_write", "write", flaky),
    acting("refusing_write", "write", () => new ToolError("no")),
    acting("throwing_read", "read", () => new Error("boom")),
  ];
  const model = scriptedModel(({ messages }) => {
    const index = messages.filter((message) => message.role === "assistant").length;
    const isRetry = world.modelCalls.includes(index);
    world.modelCalls.push(index);
    const step = steps[index];
    if (!step) return "the end";
    if (step.trouble === "outage" && !isRetry) return new BelayError("outage", "503", { class: "transient" });
    const calls = step.calls.map(({ name }, at) => ({ name, input: { n: index * 10 + at } }));
    return { text: `step ${index}`, calls, finish: step.trouble === "cut" ? "length" : "stop" };
  });
  return { world, model, agent: { name: "a", model, tools, limits: { steps: limit }, retry: { baseMs: 0 } } };
}

/** Runs to an ending, answering each unknown outcome truthfully, as a person who checks would. */
async function finish(runtime, world) {
  let outcome = await (await runtime.start("a", "go", { runId: "r", session: "s" })).outcome();
  while (outcome.status === "paused") {
    const [{ id, input }] = outcome.interrupts;
    const answer = world.applied.includes(input.n)
      ? { type: "happened", output: `ok ${input.n}` }
      : { type: "not-happened" };
    outcome = await (await runtime.answer(id, answer)).outcome();
  }
  const { status, output, error } = outcome;
  return { status, output, error, history: transcript(await runtime.history("s")), applied: world.applied };
}

/** The steps and the calls whose results the journal holds. */
async function finishedWork(store) {
  const events = (await store.read("s", 0)).map((text) => JSON.parse(text));
  const numbers = new Map(
    events.filter((event) => event.prepared).map((event) => [event.call, event.prepared.input.n]),
  );
  return {
    steps: events.filter((event) => event.type === "model.replied").map((event) => event.step - 1),
    calls: events.filter((event) => event.type === "tool.finished").map((event) => numbers.get(event.call)),
  };
}

/** Lives one life for each entry of `deaths`, then one more to the end. Undefined if the first never got to die. */
async function play(scenario, deaths) {
  const { world, model, agent } = worldOf(scenario);
  const store = fakeStore();
  const checkpoints = [];
  for (const [at, when] of deaths) {
    const life = mortal(store, (count) => (count === at ? when : undefined));
    const runtime = await createRuntime({ agents: [agent], store: life.store });
    await finish(runtime, world).catch((error) => expect(error.message).toMatch(/^dead/));
    await runtime.close();
    if (!life.isDead && checkpoints.length === 0) return undefined;
    checkpoints.push({
      done: await finishedWork(store),
      attempts: world.attempts.length,
      asks: world.modelCalls.length,
    });
  }
  const runtime = await createRuntime({ agents: [agent], store });
  const result = await finish(runtime, world);
  await runtime.close();

  for (const { done, attempts, asks } of checkpoints) {
    expect(world.attempts.slice(attempts).filter((n) => done.calls.includes(n))).toEqual([]);
    expect(world.modelCalls.slice(asks).filter((step) => done.steps.includes(step))).toEqual([]);
  }
  expect([...world.keys.values()].filter((keys) => keys.size !== 1)).toEqual([]);
  model.assertDone();
  for (const [at, { messages }] of model.requests.entries()) {
    const earlier = model.requests[at - 1]?.messages ?? [];
    // A reply that was never stored is asked for again, so a request may also equal the one before.
    expect(messages.slice(0, earlier.length)).toEqual(earlier);
  }
  return result;
}

it("reaches the same outcome after a crash at any append, and repeats nothing that had finished", async () => {
  let crashes = 0;
  await fc.assert(
    fc.asyncProperty(scenarios, fc.integer({ min: 1, max: 6 }), async (scenario, again) => {
      const undisturbed = await play(scenario, []);
      expect(new Set(undisturbed.applied).size).toBe(undisturbed.applied.length);
      for (const when of ["before", "after"]) {
        for (let at = 1; ; at++) {
          // Every other crash is followed by a second, during recovery.
          const result = await play(
            scenario,
            at % 2
              ? [[at, when]]
              : [
                  [at, when],
                  [again, when],
                ],
          );
          if (!result) break;
          crashes++;
          expect(result).toEqual(undisturbed);
        }
      }
    }),
    { seed: 20261, numRuns: propertyRuns },
  );
  expect(crashes).toBeGreaterThan(propertyRuns * 10);
}, 600_000);

it.each(Object.keys(teams))(
  "repeats no finished model call or write of a team, wherever it crashes: %s",
  async (name) => {
    const { crashes } = await crashEverywhere(() => {
      const own = world();
      const [agent, output, writes, replies] = teams[name](own);
      return {
        agent,
        input: "go",
        assert({ outcome }) {
          expect(outcome).toMatchObject({ status: "done", output, interrupts: [] });
          expect(own.writes.sort()).toEqual(writes);
          expect(own.requests()).toBe(replies);
          // Only calls that were in flight are made again, and no team here has more than three.
          expect(outcome.usage.modelCalls).toBeLessThanOrEqual(replies + 3);
        },
      };
    });
    expect(crashes).toBeGreaterThan(15);
  },
);
