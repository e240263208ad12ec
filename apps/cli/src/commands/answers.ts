import { type AnswerFilter, exactJson, type InterruptInfo, outputText } from "@agent/contracts";
import type { Invocation } from "../invocation.ts";
import { brief, noteMore, table } from "../render/text.ts";
import type { InterruptFlags } from "./inspect.ts";

type Flags = InterruptFlags & Pick<AnswerFilter, "answer" | "by">;

/** Lists the interrupts that have ended: who answered what, and what became of the call. */
export async function answers(invocation: Invocation, flags: Flags): Promise<void> {
  const { session, scope, user, after, max: limit, kind, tool, agent, answer, by, search: text } = flags;
  const runtime = await invocation.openStore();
  const found = await runtime.answers({ session, scope, user, after, limit, kind, tool, agent, answer, by, text });
  const rows = found.map((one) => [
    one.id,
    one.closedAt?.replace(/\.\d+/, "") ?? "",
    brief(one.answer?.by ?? "", 30),
    brief(endingOf(one), 50),
    one.result?.status ?? "",
    brief(one.kind === "question" ? one.message : `${one.tool ?? ""} ${exactJson(one.input)}`, 60),
  ]);
  const header = ["INTERRUPT", "ENDED", "BY", "ANSWER", "RESULT", "ABOUT"];
  invocation.terminal.result(found, table([header, ...rows]) || "No answers.");
  noteMore(invocation.terminal, found.length === limit ? found.at(-1)?.id : undefined);
}

function endingOf({ answer, closed }: InterruptInfo): string {
  if (!answer) return `none (${closed})`;
  const { type, by: _, ...rest } = answer;
  const [detail] = Object.values(rest);
  return detail === undefined ? type : `${type}: ${outputText(detail)}`;
}
