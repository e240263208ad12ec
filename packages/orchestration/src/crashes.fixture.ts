import { parseJson, textOf } from "@agent/contracts";
import { createRuntime, fakeStore, mortal } from "./harness.fixture.ts";

/**
 * Plays a scenario once undisturbed, then once for a crash before and after each append and each tool call.
 * `create` makes a fresh `{ agent, input, assert }` for each play. Gives the number of crashes.
 */
export async function crashEverywhere(create) {
  await play(create(), {});
  let crashes = 0;
  for (const around of ["append", "call"]) {
    for (const when of ["before", "after"]) {
      for (let count = 1; await play(create(), { around, when, count }); count++) crashes++;
    }
  }
  return { crashes };
}

/** Returns whether the scenario got as far as the crash. */
async function play({ agent, input, assert }, point) {
  const diesAt = (around, count) => (point.around === around && point.count === count ? point.when : undefined);
  const [store, outside, answers] = [fakeStore(), outsideWorld(), new Map()];

  // The client cannot tell what got through, so it sends its input and every answer again.
  async function live(life, diesAtCall = () => undefined) {
    const executor = (standard) => outside.executor(standard, life, diesAtCall);
    const runtime = createRuntime({ agents: [agent], store: life.store, sweepMs: false, executor });
    try {
      for (const [id, answer] of answers) await runtime.answer(id, answer);
      const run = await runtime.start(agent.name, input, { session: "s", runId: "r" });
      for (;;) {
        const outcome = await run.outcome();
        if (outcome.status !== "paused") return { outcome, history: await runtime.history("s") };
        const [interrupt] = outcome.interrupts;
        const answer = outside.answerTo(interrupt);
        answers.set(interrupt.id, answer);
        await Promise.all([runtime.answer(interrupt.id, answer), runtime.answer(interrupt.id, answer)]);
        await run.outcome();
        await runtime.answer(interrupt.id, answer);
      }
    } finally {
      await runtime.close();
    }
  }

  const first = mortal(store, (count) => diesAt("append", count));
  try {
    const result = await live(first, (count) => diesAt("call", count)).catch((error) => {
      if (!first.isDead) throw error;
    });
    assert(result ?? (await live(mortal(store))));
    return first.isDead;
  } catch (cause) {
    throw new Error(`With the crash ${JSON.stringify(point)}: ${cause.message}`, { cause });
  }
}

/** What a crash does not erase: the replies that models gave, and the results of the writes that really ran. */
function outsideWorld() {
  const [replies, writes] = [new Map(), new Map()];
  let calls = 0;

  const executor = (standard, life, diesAtCall) => ({
    async execute(task, options) {
      if (life.isDead) throw new Error("dead");
      if (task.kind === "model") {
        // A reply that a crash lost is given again, so that a script needs no step for it.
        const reply = replies.get(task.id) ?? (await standard.execute(task, options));
        if (reply.status === "success") replies.set(task.id, reply);
        return reply;
      }
      if (task.action !== "execute") return standard.execute(task, options);
      const when = diesAtCall(++calls);
      if (when === "before") await life.kill().then(() => Promise.reject(new Error("dead")));
      const result = await standard.execute(task, options);
      if (result.status === "success") {
        const text = textOf(result.output.content);
        const output = task.purpose === "flow" ? parseJson(text) : text;
        writes.set(task.contextRef.runId + task.input.tool + task.input.arguments, { type: "happened", output });
      }
      if (when === "after") await life.kill();
      return result;
    },
  });

  function answerTo({ kind, runId, tool, input }) {
    if (kind === "unknown-outcome") return writes.get(runId + tool + JSON.stringify(input)) ?? { type: "not-happened" };
    return kind === "approval" ? { type: "approve" } : { type: "reply", value: "yes" };
  }

  return { executor, answerTo };
}
