import { type Answer, type Interrupt, isBelayError, messageOf } from "@agent/contracts";
import { parseExact } from "@agent/interface/host";
import type { Invocation } from "./invocation.ts";
import type { Lines } from "./lines.ts";
import { interruptText } from "./render/interrupt.ts";
import { userName } from "./user-input.ts";

/** Puts an interrupt to the person at the terminal, and stores the answer. Returns false if they leave it waiting. */
export async function promptForAnswer(
  interrupt: Interrupt,
  { runtime, terminal }: Invocation,
  lines: Lines,
): Promise<boolean> {
  terminal.progress(interruptText(interrupt));
  for (;;) {
    const answer = await answerTo(interrupt, async (prompt) => (await lines.fresh(prompt))?.trim());
    if (answer === "later") return false;
    if (answer === "unclear") continue;
    try {
      await runtime.answer(interrupt.id, { ...answer, by: userName() });
      return true;
    } catch (error) {
      if (!isBelayError(error) || !["invalid_input", "already_answered", "expired", "withdrawn"].includes(error.code))
        throw error;
      terminal.progress(error.message);
      if (error.code === "invalid_input") continue;
      // The interrupt was answered or closed while the prompt waited, so the run can go on without this answer.
      if (error.code === "expired") await runtime.resume(interrupt.rootRunId);
      return true;
    }
  }
}

type Typed = Answer | "later" | "unclear";

async function answerTo({ kind }: Interrupt, ask: (prompt: string) => Promise<string | undefined>): Promise<Typed> {
  const prompts = {
    approval: "Approve it? y, n, e to edit, or Enter to leave it waiting: ",
    "unknown-outcome": "Did it happen? y, n to run it again, or Enter to leave it waiting: ",
    question: "Your reply, or Enter to leave it waiting: ",
  };
  const line = await ask(prompts[kind]);
  if (!line) return "later";
  if (kind === "question") return { type: "reply", value: line };
  const [isYes, isNo] = [/^y(es)?$/i.test(line), /^no?$/i.test(line)];
  if (kind === "unknown-outcome") return isYes ? { type: "happened" } : isNo ? { type: "not-happened" } : "unclear";
  if (isYes) return { type: "approve" };
  if (isNo) {
    const reason = await ask("A reason for the model, if any: ");
    return reason === undefined ? "later" : { type: "deny", reason: reason || undefined };
  }
  return /^e(dit)?$/i.test(line) ? edited(ask) : "unclear";
}

async function edited(ask: (prompt: string) => Promise<string | undefined>): Promise<Typed> {
  for (let problem = ""; ; ) {
    const text = await ask(`${problem}All of the arguments as JSON, or Enter to go back: `);
    if (!text) return "unclear";
    try {
      return { type: "approve", input: parseExact(text) };
    } catch (error) {
      problem = `That cannot be read: ${messageOf(error)}.\n`;
    }
  }
}
