import {
  type Answer,
  BelayError,
  type Interrupt,
  type Message,
  messageOf,
  type Outcome,
  type RunOptions,
} from "@agent/contracts";
import { isTypoOf } from "@agent/contracts/options";
import { memoryStore } from "@agent/infra";
import type { Definition } from "../options/agent-options.ts";
import type { Input } from "../options/run-input.ts";
import { createRuntime, type Runtime } from "../runtime.ts";
import { type FakeProcess, mortal } from "./mortal-store.ts";
import { Witness } from "./witness.ts";

/** What `crashTest` plays. */
export type CrashScenario = Pick<RunOptions, "data" | "scope" | "user" | "limits"> & {
  /** The agent, flow or pattern to run. */
  agent: Definition;
  /** The first run's input. */
  input: Input;
  /** Further inputs to the same session, each after the run before it has ended. */
  followUps?: readonly Input[];
  /**
   * Answers an interrupt. Where it gives nothing, an approval is given, and an unknown outcome is answered with what
   * really happened.
   */
  answer?(interrupt: Interrupt): Answer | undefined | Promise<Answer | undefined>;
  /** Called at the end of each play. Throw if the world is not as it should be. `outcome` is the last run's. */
  assert(result: { outcome: Outcome; history: Message[] }): unknown;
};

type Point = { around: "append" | "tool call"; when: "before" | "after"; count: number };

const fields = ["agent", "input", "followUps", "data", "scope", "user", "limits", "answer", "assert"];
/** Options of a run or a runtime that the test sets itself, or does not take. */
const otherOptions = ["agents", "store", "executor", "middleware", "permissions", "session", "runId", "tools"];

const session = "crash-test";
const mostAnswers = 1000;

/**
 * Plays a scenario once undisturbed, and then once for a crash before and after each append and each tool call. Every
 * answer is given several times. `create` is called for each play, and must make a fresh world. Rejects at the first
 * play that fails.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { agent, tool, z } from "belay-agent";
 * import { crashTest, scriptedModel } from "belay-agent/testing";
 *
 * await crashTest(() => {
 *   let refunds = 0;
 *   const refund = tool({ name: "refund", description: "Refunds", input: z.object({}), execute: () => ++refunds });
 *   const model = scriptedModel([{ calls: [{ name: "refund" }] }, "Refunded."]);
 *   const support = agent({ name: "support", model, tools: [refund] });
 *   return { agent: support, input: "Refund order 7.", assert: () => assert.equal(refunds, 1) };
 * });
 * ```
 */
export async function crashTest(create: () => CrashScenario | Promise<CrashScenario>): Promise<{ crashes: number }> {
  if (typeof create !== "function") {
    throw new BelayError(
      "invalid_config",
      "crashTest takes a function that makes the scenario, so that each play starts afresh.",
    );
  }
  await play(await create());
  let crashes = 0;
  for (const around of ["append", "tool call"] as const) {
    for (const when of ["before", "after"] as const) {
      for (let count = 1; await play(await create(), { around, when, count }); count++) crashes++;
    }
  }
  return { crashes };
}

/** Plays the scenario with a crash at `point`, and returns whether it got that far. */
async function play(scenario: CrashScenario, point?: Point): Promise<boolean> {
  if (typeof scenario?.assert !== "function") {
    throw new BelayError("invalid_config", "A crash scenario needs an agent, an input and an assert function.");
  }
  // A scenario may keep state in fields of its own, so only a field that looks like an option is refused.
  const looksLikeOption = (name: string): boolean =>
    otherOptions.includes(name) || isTypoOf(name, "followUps") || isTypoOf(name, "limits");
  const stray = Object.keys(scenario).find((name) => !fields.includes(name) && looksLikeOption(name));
  if (stray)
    throw new BelayError(
      "invalid_config",
      `A crash scenario has no field "${stray}". Its fields are: ${fields.join(", ")}.`,
    );
  const diesAt = (around: Point["around"], count: number): Point["when"] | undefined =>
    point?.around === around && point.count === count ? point.when : undefined;
  const store = memoryStore();
  const witness = new Witness();
  const answers = new Map<string, Answer>();
  let during = "";
  const first = mortal(store, (count, batch) => {
    const when = diesAt("append", count);
    if (when) during = ` (${batch.events.map((text) => JSON.parse(text).type).join(", ")})`;
    return when;
  });

  const live = async (life: FakeProcess): Promise<{ outcome: Outcome; history: Message[] }> => {
    const runtime = await createRuntime({
      agents: [scenario.agent],
      store: life.store,
      sweepMs: false,
      executor: (standard) =>
        witness.executor(standard, life, (count) => (life === first ? diesAt("tool call", count) : undefined)),
    });
    try {
      return { outcome: await converse(runtime, scenario, witness, answers), history: await runtime.history(session) };
    } finally {
      await runtime.close();
    }
  };

  try {
    const result = await live(first).catch((error) => (first.isDead ? undefined : Promise.reject(error)));
    await scenario.assert(result ?? (await live(mortal(store))));
    return first.isDead;
  } catch (cause) {
    const where = point && first.isDead ? `a crash ${point.when} ${point.around} ${point.count}${during}` : "no crash";
    throw new BelayError("crash_test_failed", `With ${where}: ${messageOf(cause)}`, { cause });
  }
}

/** Acts as a client that cannot tell what got through: it sends every input and every answer again. */
async function converse(
  runtime: Runtime,
  scenario: CrashScenario,
  witness: Witness,
  answers: Map<string, Answer>,
): Promise<Outcome> {
  const { agent, input, followUps = [], data, scope, user, limits } = scenario;
  for (const [id, answer] of answers) await runtime.answer(id, answer);

  const runToEnd = async (text: Input, number: number): Promise<Outcome> => {
    const run = await runtime.start(agent.name, text, { session, runId: `run-${number}`, data, scope, user, limits });
    for (;;) {
      const outcome = await run.outcome();
      const [interrupt] = outcome.interrupts;
      if (outcome.status !== "paused" || !interrupt) return outcome;
      if (answers.size >= mostAnswers) throw new Error(`The run is still paused after ${mostAnswers} answers.`);
      const answer = (await scenario.answer?.(interrupt)) ?? usualAnswer(interrupt, witness);
      answers.set(interrupt.id, answer);
      await Promise.all([runtime.answer(interrupt.id, answer), runtime.answer(interrupt.id, answer)]);
      await run.outcome();
      await runtime.answer(interrupt.id, answer);
    }
  };

  let outcome = await runToEnd(input, 1);
  for (const [index, text] of followUps.entries()) outcome = await runToEnd(text, index + 2);
  return outcome;
}

function usualAnswer(interrupt: Interrupt, witness: Witness): Answer {
  const { kind, message } = interrupt;
  const answer: Answer | undefined =
    kind === "approval" ? { type: "approve" } : kind === "question" ? undefined : witness.truthAbout(interrupt);
  if (!answer) throw new Error(`The scenario's answer function must answer this ${kind}: ${message}`);
  return answer;
}
