import type { Answer, Interrupt, Outcome } from "@agent/contracts";

type Run = { outcome(): Promise<Outcome> };
type Runtime = { answer(id: string, answer: Answer): Promise<Run> };

const answers: Record<string, Answer> = { approval: { type: "approve" }, question: { type: "reply", value: "yes" } };

/** Says yes to whatever the run asks, until it ends. */
export async function toEnd(runtime: Runtime, run: Run | Promise<Run>): Promise<Outcome> {
  let outcome = await (await run).outcome();
  while (outcome.status === "paused") {
    const { id, kind } = outcome.interrupts[0] as Interrupt;
    outcome = await (await runtime.answer(id, answers[kind] ?? { type: "not-happened" })).outcome();
  }
  return outcome;
}
