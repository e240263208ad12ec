import { BelayError, type Message, textOf } from "@agent/contracts";
import type { Invocation } from "../invocation.ts";
import { brief, counted, noteMore, table } from "../render/text.ts";
import { printable } from "../terminal.ts";
import type { ListFlags } from "./inspect.ts";

export async function listSessions(
  invocation: Invocation,
  { scope, user, after, max: limit }: ListFlags,
): Promise<void> {
  const found = await (await invocation.openStore()).sessions({ scope, user, after, limit });
  const hasUsers = found.some((one) => one.user !== undefined);
  const rows = found.map((one) => [
    one.session,
    one.scope ?? "",
    ...(hasUsers ? [one.user ?? ""] : []),
    one.status,
    one.agent,
    one.updatedAt.replace(/\.\d+/, ""),
    brief(one.title, 50),
  ]);
  const header = ["SESSION", "SCOPE", ...(hasUsers ? ["USER"] : []), "LAST RUN", "AGENT", "CHANGED", "LAST INPUT"];
  invocation.terminal.result(found, table([header, ...rows]) || "No sessions.");
  noteMore(invocation.terminal, found.length === limit ? found.at(-1)?.session : undefined);
}

export async function showSession(
  invocation: Invocation,
  session: string,
  { artifact }: { artifact?: string },
): Promise<void> {
  const runtime = await invocation.openStore();
  if (!(await invocation.hosted.has("session", session, undefined))) throw unknownSession(session);
  if (artifact === undefined) {
    const messages = await runtime.history(session);
    const conversation = printable(messages.flatMap(linesOf).join("\n"));
    return invocation.terminal.result(messages, conversation || "The conversation is empty.");
  }
  const text = await runtime.artifact(session, artifact);
  if (text === undefined)
    throw new BelayError("unknown_artifact", `Session "${session}" has no artifact "${artifact}". Check its id.`);
  invocation.terminal.result(text, text);
}

export async function clearSession(invocation: Invocation, session: string): Promise<void> {
  if (!(await (await invocation.openStore()).clearSession(session))) throw unknownSession(session);
  invocation.terminal.result({ session, cleared: true }, `Session ${session} is cleared.`);
}

export async function deleteSession(invocation: Invocation, session: string): Promise<void> {
  if (!(await (await invocation.openStore()).deleteSession(session))) throw unknownSession(session);
  invocation.terminal.result({ session, deleted: true }, `Session ${session} is deleted.`);
}

export async function pruneSessions(
  invocation: Invocation,
  flags: { olderThan: number; scope?: string; dryRun?: boolean },
): Promise<void> {
  const { olderThan: olderThanMs, scope, dryRun } = flags;
  const pruned = await (await invocation.openStore()).pruneSessions({ olderThanMs, scope, dryRun });
  invocation.terminal.result(pruned, pruned.join("\n"));
  invocation.terminal.progress(`${dryRun ? "Would delete" : "Deleted"} ${counted(pruned.length, "session")}.`);
}

function linesOf({ role, content }: Message): string[] {
  return content.flatMap((part) => {
    if (part.type === "call") return `→ ${brief(part.name)} ${brief(part.arguments)}`;
    if (part.type === "result")
      return `${part.isError ? "✗" : "←"} ${brief(part.name)}: ${brief(textOf(part.content))}`;
    if (part.type === "reasoning") return [];
    return `${role}: ${part.type === "text" ? part.text.replaceAll("\n", "\n  ") : `[${part.mediaType}]`}`;
  });
}

function unknownSession(session: string): BelayError {
  return new BelayError("unknown_session", `There is no session "${session}". belay sessions lists them.`);
}
