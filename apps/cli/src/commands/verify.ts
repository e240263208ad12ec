import type { DamagedSession, Verification } from "@agent/contracts";
import { exitCodes } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { progressBar } from "../render/progress-bar.ts";
import { counted } from "../render/text.ts";
import { printable } from "../terminal.ts";

export async function verify(
  invocation: Invocation,
  { repair, session, scope }: { repair?: boolean; session?: string; scope?: string },
): Promise<number> {
  const { terminal } = invocation;
  await invocation.assertStoreExists();

  const draw = progressBar(terminal, "sessions");
  const report = await (await invocation.openStore()).verify({
    ...{ repair, session, scope },
    onProgress: ({ done, total, damaged }) => draw({ done, total, failed: damaged }),
  });
  terminal.result(report, printable(linesOf(report).join("\n")));
  for (const line of report.unchecked) terminal.progress(`Not checked: ${line}`);
  return report.ok ? exitCodes.done : exitCodes.failed;
}

function linesOf({ ok, sessions, database, damaged, repaired }: Verification): string[] {
  const block = (verdict: string, { session, scope, problems }: DamagedSession): string[] => [
    `Session ${session}${scope === undefined ? "" : ` (scope ${scope})`} ${verdict}:`,
    ...problems.map(({ message }) => `  ${message}`),
  ];
  const ofDatabase = database.map(({ message }) => `  ${message}`);
  const found = [
    ...(database.length > 0 ? ["the database is damaged"] : []),
    ...(damaged.length > 0 ? [`${damaged.length} damaged`] : []),
    ...(repaired.length > 0 ? [`${repaired.length} repaired`] : []),
    ...(ok ? ["nothing is damaged"] : []),
  ];
  return [
    ...(database[0] ? ["The database is damaged:", ...ofDatabase, `  → ${database[0].nextStep}`] : []),
    ...repaired.flatMap((one) => block("was repaired", one)),
    ...damaged.flatMap((one) => [...block("is damaged", one), `  → ${one.nextStep}`]),
    `Checked ${counted(sessions, "session")}: ${found.join(", ")}.`,
  ];
}
