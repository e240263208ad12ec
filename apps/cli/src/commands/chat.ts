import { setTimeout as sleep } from "node:timers/promises";
import type { Outcome } from "@agent/contracts";
import type { RunHandle } from "@agent/interface";
import { exitCodes } from "../exit-codes.ts";
import { followRun, storedEvents } from "../follow-run.ts";
import type { Invocation } from "../invocation.ts";
import { Lines } from "../lines.ts";
import { sessionNextSteps } from "../render/next-steps.ts";
import { receiptLines } from "../render/receipt.ts";
import { answerText } from "../render/text.ts";
import type { RunFlags } from "./run.ts";

const help = "/new starts afresh, /pending asks what is waiting, /exit leaves, and Ctrl-C stops a reply.";
const pollMs = 500;

export async function chat(invocation: Invocation, flags: RunFlags): Promise<number> {
  const { terminal } = invocation;
  const { runtime, agent, reloader } = await invocation.openWithAgents(flags);
  const files = reloader();
  const { scope, user, data, tools, limit: limits } = flags;
  let { session } = flags;
  const outcomes: Outcome<unknown>[] = [];
  terminal.progress(`Chatting with ${agent}. ${help}`);

  const lines = new Lines();
  /** The runs that were last seen paused, each with the id of its last event at that time. */
  const paused = new Map<string, string | undefined>();
  const follow = async (run: RunHandle, after?: string, asks = terminal.canAsk): Promise<void> => {
    const following = { streams: true, after, lines: asks ? lines : undefined };
    const { outcome, answerShown, lastId } = await followRun(run, invocation, following);
    outcomes.push(outcome);
    if (outcome.status === "paused") paused.set(run.id, lastId);
    else paused.delete(run.id);
    if (outcome.status === "done" && !answerShown) terminal.stream(`${answerText(outcome.output)}\n`);
    for (const line of receiptLines(outcome.actions)) terminal.progress(line);
    for (const step of await sessionNextSteps(run, invocation)) terminal.progress(step);
  };
  /**
   * Reads the next line. While it waits, it shows any paused run that has gone on because of an answer from elsewhere,
   * a deadline or a late result.
   */
  const nextLine = async (): Promise<string | undefined> => {
    const typed = lines.next("> ");
    while (terminal.canAsk && paused.size > 0 && (await Promise.race([typed, sleep(pollMs, false)])) === false) {
      for (const [id, after] of paused) {
        const run = await runtime.get(id);
        const { status, stalled } = await run.info();
        if (status !== "paused" && !stalled) await lines.suspended(() => follow(run, after, false));
      }
    }
    return typed;
  };
  const followPaused = async (): Promise<void> => {
    const waiting = session === undefined ? [] : await runtime.runs({ session, status: "paused" });
    if (waiting.length === 0) terminal.progress("No run is waiting.");
    for (const { runId } of waiting.reverse()) {
      const run = await runtime.get(runId);
      await follow(run, (await storedEvents(run)).at(-1)?.id);
    }
  };

  for (let line = await nextLine(); line !== undefined; line = await nextLine()) {
    const input = line.trim();
    if (input === "/exit" || input === "/quit") break;
    const notice = await files.refresh();
    if (notice) terminal.progress(notice);
    if (input === "/new") {
      session = undefined;
      terminal.progress("A new conversation.");
    } else if (input === "/pending") await followPaused();
    else if (/^\/\w+$/.test(input)) terminal.progress(help);
    else if (input !== "") {
      const run = await runtime.start(agent, input, { session, scope, user, data, tools, limits });
      session = run.session;
      await follow(run);
    }
  }
  lines.close();

  if (session !== undefined)
    terminal.progress(`To go on later: ${invocation.suggest("chat", "--agent", agent, "--session", session)}`);
  terminal.result(outcomes, "");
  // A script that pipes its lines in needs to know whether the last was answered.
  return process.stdin.isTTY ? exitCodes.done : exitCodes[outcomes.at(-1)?.status ?? "done"];
}
