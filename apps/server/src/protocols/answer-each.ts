import { BelayError } from "@agent/contracts";
import type { Run } from "../access/access.ts";

/** Stores a request's answers one by one, and gives the run of the last. It stops at the first that is refused. */
export async function answerEach<T>(answers: readonly T[], store: (one: T) => Promise<Run>): Promise<Run | undefined> {
  let run: Run | undefined;
  for (const one of answers) {
    const earlier = run;
    run = await store(one).catch((error) => Promise.reject(earlier ? partlyAnswered(earlier, error) : error));
  }
  return run;
}

/** The error for a request that failed after an answer of its was stored. A plain refusal would say that nothing was. */
export function partlyAnswered({ id: runId }: Run, cause: unknown): BelayError {
  const message = `An answer in this request was stored, and run ${runId} goes on with it. The rest was not carried out:`;
  return new BelayError("partly_answered", message, { runId, cause });
}
