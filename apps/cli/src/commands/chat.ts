import { createInterface } from "node:readline";
import type { Outcome } from "@agent/contracts";
import { exitCodes } from "../exit-codes.ts";
import { followRun } from "../follow-run.ts";
import type { Invocation } from "../invocation.ts";
import { sessionNextSteps } from "../render/next-steps.ts";
import type { RunFlags } from "./run.ts";

const help = "/new starts afresh, /exit leaves, and Ctrl-C stops a reply.";

export async function chat(invocation: Invocation, flags: RunFlags): Promise<number> {
  const { terminal } = invocation;
  const { runtime, agent } = await invocation.openWithAgents(flags);
  const { scope, data, limit: limits } = flags;
  let { session } = flags;
  const outcomes: Outcome[] = [];
  terminal.progress(`Chatting with ${agent}. ${help}`);

  const lines = createInterface({
    input: process.stdin,
    output: process.stdin.isTTY ? process.stderr : undefined,
    prompt: "> ",
  });
  let isOpen = true;
  let isReplying = false;
  const prompt = (): void => void (isOpen && lines.prompt());
  lines.on("close", () => {
    isOpen = false;
  });
  // In a terminal, readline takes Ctrl-C as a key, so the process gets no signal.
  lines.on("SIGINT", () => (isReplying ? process.emit("SIGINT", "SIGINT") : lines.close()));

  prompt();
  for await (const line of lines) {
    const input = line.trim();
    if (input === "/exit" || input === "/quit") break;
    if (input === "/new") {
      session = undefined;
      terminal.progress("A new conversation.");
    } else if (/^\/\w+$/.test(input)) terminal.progress(help);
    else if (input !== "") {
      const run = await runtime.start(agent, input, { session, scope, data, limits });
      session = run.session;
      isReplying = true;
      const { outcome, answerShown } = await followRun(run, runtime, terminal, { streams: true });
      isReplying = false;
      outcomes.push(outcome);
      if (outcome.status === "done" && !answerShown) terminal.stream(`${outcome.output}\n`);
      for (const step of await sessionNextSteps(run, runtime, invocation)) terminal.progress(step);
    }
    prompt();
  }
  lines.close();

  if (session !== undefined)
    terminal.progress(`To go on later: ${invocation.suggest("chat", "--agent", agent, "--session", session)}`);
  terminal.result(outcomes, "");
  // A script that pipes its lines in needs to know whether the last was answered.
  return process.stdin.isTTY ? exitCodes.done : exitCodes[outcomes.at(-1)?.status ?? "done"];
}
