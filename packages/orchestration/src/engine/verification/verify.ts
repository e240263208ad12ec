import {
  BelayError,
  type Damage,
  isBelayError,
  type SessionRow,
  type Store,
  type Verification,
  type VerifyOptions,
  yieldIfDue,
} from "@agent/contracts";
import { unlessDamaged } from "../../journal/damage.ts";
import { sessionRows } from "../../journal/pages.ts";
import { isNote, readNote } from "../notes.ts";
import { checkSession, type Findings } from "./check-session.ts";
import { repairSession } from "./repair-session.ts";

/** How often a session is repaired before giving up. An attempt fails if something is appended meanwhile. */
const mostAttempts = 3;

const restore = "Restore the store from a backup";

type Listed = Pick<SessionRow, "session" | "scope">;

/** Checks a store, one session at a time. It takes no lease, so other processes can go on using the store. */
export async function verify(store: Store, options: VerifyOptions): Promise<Verification> {
  const { session, scope, repair = false, onProgress } = options;
  const report: Verification = { ok: true, sessions: 0, database: [], damaged: [], repaired: [], unchecked: [] };
  try {
    if (session !== undefined || scope !== undefined)
      report.unchecked.push("The database's own integrity, which is checked only with the whole store.");
    else await checkDatabase(store, report);

    let total = 0;
    if (onProgress) for await (const one of chosen(store, options)) if (!isNote(one.session)) total++;
    for await (const one of chosen(store, options)) {
      await yieldIfDue();
      await verifySession(store, one, repair, report);
      if (isNote(one.session)) continue;
      const done = ++report.sessions;
      onProgress?.({ done, total: Math.max(done, total), damaged: report.damaged.length });
    }
  } catch (error) {
    if (!isBelayError(error) || error.code !== "store_damaged") throw error;
    report.database.push({ message: error.message, nextStep: `${restore}.` });
    report.unchecked.push("The sessions that could not be listed.");
  }
  if (session !== undefined && report.sessions === 0 && report.database.length === 0)
    throw new BelayError("unknown_session", `There is no session "${session}". belay sessions lists them.`);
  return { ...report, ok: report.database.length + report.damaged.length === 0 };
}

async function* chosen(store: Store, { session, scope }: VerifyOptions): AsyncGenerator<Listed> {
  for await (const row of sessionRows(store, { scope })) {
    if (session === undefined || row.session === session) yield row;
    if (row.session === session) return;
  }
}

async function checkDatabase(store: Store, report: Verification): Promise<void> {
  if (!store.checkIntegrity) {
    report.unchecked.push("The database's own integrity, since this store has no checkIntegrity method.");
    return;
  }
  for (const { session, message } of await store.checkIntegrity()) {
    const problem: Damage = { part: "journal", message };
    const known = report.damaged.find((one) => one.session === session);
    if (session === undefined) report.database.push({ message, nextStep: `${restore}.` });
    else if (known) known.problems.push(problem);
    else report.damaged.push({ session, problems: [problem], nextStep: restoreOrDelete(session) });
  }
}

async function verifySession(store: Store, listed: Listed, repair: boolean, report: Verification): Promise<void> {
  const { session, scope } = listed;
  const check = isNote(session) ? checkNote : checkSession;
  const first = await check(store, session);
  let last = first;
  for (let attempt = 1; repair && attempt <= mostAttempts && last && canImprove(last); attempt++) {
    // The session may be deleted while it is folded again.
    const { repair: changes } = last;
    if (changes)
      await unlessDamaged(
        session,
        () => {},
        () => repairSession(store, session, changes),
      );
    else await store.deleteSession(session);
    last = await check(store, session);
  }
  const left = last?.problems ?? [];
  const gone = (first?.problems ?? []).filter(({ part }) => !left.some((problem) => problem.part === part));
  const place = { session, ...(scope !== undefined && { scope }) };
  if (gone.length > 0) report.repaired.push({ ...place, problems: gone });
  if (last && left.length > 0)
    report.damaged.push({ ...place, problems: left, nextStep: nextStepFor(store, session, last, repair) });
}

/** A note is no journal, and nothing can rebuild it. It is kept only for a day, so a repair deletes a damaged one. */
async function checkNote(store: Store, session: string): Promise<Findings> {
  const problems: Damage[] = [];
  const message = "This note, by which the server knows a retried request, is damaged.";
  await unlessDamaged(
    session,
    () => problems.push({ part: "index", message }),
    () => readNote(store, session),
  );
  return { problems };
}

function canRebuild({ part }: Damage): boolean {
  return part === "index" || part === "snapshot";
}

function canImprove({ problems, repair }: Findings): boolean {
  return problems.some(canRebuild) || Boolean(repair?.manifests.length);
}

function nextStepFor(store: Store, session: string, findings: Findings, wasRepaired: boolean): string {
  if (findings.isNewer)
    return `Upgrade belay-agent. If no newer Belay has used this store, the event is damaged. ${restoreOrDelete(session)}`;
  if (!findings.problems.some(canRebuild)) {
    const isManifest = findings.problems.every(({ message }) => message.startsWith("The manifest"));
    if (!isManifest) return restoreOrDelete(session);
    const first =
      findings.repair?.manifests.length && store.repair ? "Run belay verify --repair. After that, the" : "The";
    return `${first} next run of the same agent, unchanged, stores a missing manifest again. Otherwise: ${restoreOrDelete(session)}`;
  }
  if (!wasRepaired) return "Rebuild from the journal: belay verify --repair";
  const why = store.repair ? "" : "This store has no repair method, so rows could be replaced but not removed. ";
  return `${why}Repair again once the session is idle. If that fails too: ${restoreOrDelete(session)}`;
}

function restoreOrDelete(session: string): string {
  const word = /^\w[\w@%+=:,./-]*$/.test(session) ? session : `-- '${session.replaceAll("'", "'\\''")}'`;
  return `${restore}, or delete the session: belay sessions delete ${word}`;
}
