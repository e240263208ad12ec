import type { RunCheck } from "@agent/contracts";
import { exitCodes } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { printable } from "../terminal.ts";

const verdicts: Record<RunCheck["verdict"], string> = {
  resumes: "would resume",
  "needs-approval": "would need approval again",
  "cannot-continue": "cannot continue",
};

export async function check(invocation: Invocation): Promise<number> {
  const checks = await (await invocation.openToCheck()).check();
  const affected = checks.filter(({ verdict }) => verdict !== "resumes");
  // The affected runs are printed last, so that they stay on the screen after a long list.
  const lines = [...checks.filter(({ verdict }) => verdict === "resumes"), ...affected].flatMap((run) => [
    `${run.runId} (${run.agent}, ${run.status}): ${verdicts[run.verdict]}`,
    ...run.reasons.map((reason) => `  ${reason}`),
  ]);
  const total =
    checks.length === 0 ? "No unfinished runs." : `${affected.length} of ${checks.length} unfinished run(s) affected.`;
  invocation.terminal.result(checks, printable([...lines, total].join("\n")));
  if (affected.length === 0) return exitCodes.done;
  invocation.terminal.progress(
    "Answer or cancel those runs under the code that is deployed now, or deploy and deal with them then.",
  );
  return exitCodes.failed;
}
