import { type RunEvent, type RunInfo, type RunStatus, textOf } from "@agent/contracts";
import { exitCodes } from "../exit-codes.ts";
import { storedEvents } from "../follow-run.ts";
import type { Invocation } from "../invocation.ts";
import { eventLine } from "../render/event-line.ts";
import { Family } from "../render/family.ts";
import { exactJson, interruptBlock } from "../render/interrupt.ts";
import { nextSteps } from "../render/next-steps.ts";
import { answerText, brief, costText, duration, noteMore, table, usageLine } from "../render/text.ts";
import { printable } from "../terminal.ts";

// The commands that only read.

export type ListFlags = { session?: string; scope?: string; max: number; after?: string };

export async function runs(invocation: Invocation, flags: ListFlags & { status?: RunStatus }): Promise<number> {
  const { session, scope, status, after, max: limit } = flags;
  const found = await (await invocation.openStore()).runs({ session, scope, status, after, limit });
  const rows = found.map((run) => [
    run.runId,
    statusText(run),
    run.agent,
    run.session,
    run.createdAt.replace(/\.\d+/, ""),
    brief(run.title, 50),
  ]);
  const header = ["RUN", "STATUS", "AGENT", "SESSION", "STARTED", "INPUT"];
  invocation.terminal.result(found, rows.length === 0 ? "No runs." : table([header, ...rows]));
  noteMore(invocation.terminal, found.length === limit ? found.at(-1)?.runId : undefined);
  return exitCodes.done;
}

export async function pending(
  invocation: Invocation,
  { session, scope, after, max: limit }: ListFlags,
): Promise<number> {
  const runtime = await invocation.openStore();
  const found = await runtime.interrupts({ session, scope, after, limit });
  const blocks = found.map(
    (open) =>
      `${open.id}: ${open.kind}, in run ${open.rootRunId} of session ${open.session}\n${interruptBlock(open, invocation)}`,
  );
  invocation.terminal.result(found, printable(blocks.join("\n\n")) || "Nothing is waiting for an answer.");
  noteMore(invocation.terminal, found.length === limit ? found.at(-1)?.id : undefined);
  // A write that a crash cut off gets its interrupt only once its run is taken over.
  for (const run of await runtime.runs({ session, scope, status: "running", limit })) {
    if (run.stalled)
      invocation.terminal.progress(
        `Run ${run.runId} was cut off, and may need an answer once resumed: ${invocation.suggest("resume", run.runId)}`,
      );
  }
  return exitCodes.done;
}

export async function show(invocation: Invocation, id: string): Promise<number> {
  const run = await (await invocation.openStore()).get(id);
  const info = await run.info();
  const events = await storedEvents(run);

  const began = Date.parse(info.createdAt);
  const family = new Family();
  const timeline = events.flatMap((event) => {
    family.hear(event);
    return storyOf(event).map(
      (line) => `${duration(Date.parse(event.at) - began).padStart(9)}  ${family.line(event, line)}`,
    );
  });
  const text = [
    `run ${info.runId}: ${statusText(info)}`,
    `agent ${info.agent}, session ${info.session}, started ${info.createdAt}`,
    // A run's usage is totalled when it pauses or ends.
    ...(info.status === "running" ? [] : [usageLine(info.usage)]),
    "",
    ...timeline,
    ...(info.status === "done" ? ["", answerText(info.output)] : ["", ...nextSteps(info, invocation)]),
  ];
  invocation.terminal.result({ ...info, events }, printable(text.join("\n")).trimEnd());
  return exitCodes.done;
}

function statusText({ status, stalled }: RunInfo): string {
  return stalled ? `${status} (stalled)` : status;
}

function storyOf(event: RunEvent): string[] {
  const common = eventLine(event);
  const rest = common === undefined ? [] : [common];
  switch (event.type) {
    case "run.queued":
      return event.data.input.slice(-1).map(({ content }) => `input: ${brief(textOf(content))}`);
    case "run.started":
      return [event.data.model === "" ? "started" : `started on ${event.data.model}`];
    case "model.finished": {
      const { step, text, usage, modelVersion = "the model" } = event.data;
      const tokens = `${usage.inputTokens ?? "?"} tokens in, ${usage.outputTokens ?? "?"} out`;
      const facts = `${brief(modelVersion)}, ${duration(usage.durationMs)}, ${tokens}${costText(usage.costUsd)}`;
      return [`step ${step} (${facts})${text.trim() === "" ? "" : `: ${brief(text)}`}`, ...rest];
    }
    case "interrupt.opened": {
      const { id, kind, message, tool, input } = event.data.interrupt;
      return [
        `asked a person (${kind} ${id}): ${brief(kind === "question" || !tool ? message : `${tool} ${exactJson(input)}`)}`,
      ];
    }
    case "run.paused":
      return ["paused"];
    case "run.finished":
      return [event.data.status];
    default:
      return rest;
  }
}
