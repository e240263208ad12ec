import { type Json, type RunEvent, textOf } from "@agent/contracts";
import { isCorrection } from "../features/corrections/corrections.ts";
import type { JournalEvent } from "../journal/events.ts";

type Body = { [Type in RunEvent["type"]]: Pick<Extract<RunEvent, { type: Type }>, "type" | "data"> }[RunEvent["type"]];

/** Returns a function that turns one run's stored events, given in order, into its public ones. */
export function publicEvents(): (event: JournalEvent, seq: number) => RunEvent | undefined {
  const inputs = new Map<string, Json>();
  const handed = new Set<string>();
  return (event, seq) => {
    if (event.type === "run.handed") handed.add(event.run);
    if (event.type === "run.continued" && handed.delete(event.run)) return undefined;
    if (event.type === "tool.prepared" || event.type === "step.reached") inputs.set(event.call, event.prepared.input);
    if (event.type === "tool.finished") inputs.delete(event.call);
    const body = publicBody(event, (call) => inputs.get(call));
    return (
      body && ({ type: body.type, id: String(seq), at: iso(event.at), runId: event.run, data: body.data } as RunEvent)
    );
  };
}

export function publicBody(event: JournalEvent, inputOf: (call: string) => Json | undefined): Body | undefined {
  switch (event.type) {
    case "run.queued":
      return { type: "run.queued", data: { agent: event.agent, input: event.input } };
    case "child.queued":
      return { type: "run.queued", data: { agent: event.agent, input: event.input, callId: event.call } };
    case "run.handed":
      return { type: "run.handed", data: { agent: event.agent } };
    case "run.started":
      return { type: "run.started", data: { model: event.terms.models[0]?.name ?? "" } };
    case "run.continued":
      return { type: "run.resumed", data: { model: event.terms.models[0]?.name ?? "" } };
    case "run.paused":
    case "text.retracted":
      return { type: event.type, data: {} };
    case "run.finished":
      return { type: "run.finished", data: { ...event.ending, usage: event.usage } };
    case "model.started":
      return { type: "model.started", data: { step: event.step, attempt: event.attempt, model: event.model } };
    case "model.replied": {
      const { step, content, finish, modelVersion, usage } = event;
      const reasoning = content.map((part) => (part.type === "reasoning" ? part.text : "")).join("");
      const calls = content
        .filter((part) => part.type === "call")
        .map((call) => ({ callId: call.id, tool: call.name, arguments: call.arguments }));
      const problem = event.problem?.message;
      // Every door shows this event's words to the user, and a guard has refused these.
      const said = isCorrection(event.problem) ? { text: "", reasoning: "" } : { text: textOf(content), reasoning };
      return { type: "model.finished", data: { step, ...said, calls, finish, problem, modelVersion, usage } };
    }
    case "model.failed": {
      const { error, usage, fallback } = event;
      return { type: "model.failed", data: { error, usage, ...retry(event), ...(fallback && { fallback }) } };
    }
    case "context.compacted": {
      const { reason, method, tokensBefore, tokensAfter, summary, usage, error } = event;
      return { type: "context.compacted", data: { reason, method, tokensBefore, tokensAfter, summary, usage, error } };
    }
    case "memory.recalled":
      return { type: "memory.recalled", data: { text: event.text, error: event.error } };
    case "tool.started": {
      const input = inputOf(event.call) ?? null;
      return { type: "tool.started", data: { callId: event.call, tool: event.tool, input, attempt: event.attempt } };
    }
    case "tool.failed":
    case "tool.doubted":
      return {
        type: "tool.failed",
        data: { callId: event.call, tool: event.tool, error: event.error, ...retry(event) },
      };
    case "tool.finished":
    case "tool.late": {
      const { call: callId, tool, result, durationMs } = event;
      return {
        type: "tool.finished",
        data: {
          callId,
          tool,
          output: textOf(result.content),
          isError: result.isError,
          durationMs,
          ...(result.artifact && { artifact: result.artifact }),
          ...(event.type === "tool.finished" && event.mark === "reused" && { reused: true }),
        },
      };
    }
    case "interrupt.opened":
      return {
        type: "interrupt.opened",
        data: { interrupt: event.interrupt, ...(event.call && { callId: event.call }) },
      };
    case "interrupt.answered":
      return { type: "interrupt.answered", data: { interruptId: event.interrupt, answer: event.answer } };
    case "interrupt.closed":
      return { type: "interrupt.closed", data: { interruptId: event.interrupt, reason: event.reason } };
    case "tool.reconciled": {
      const { call: callId, tool, finding } = event;
      if (finding.happened === null && finding.absent) return undefined;
      const output = finding.happened ? { output: textOf(finding.result.content) } : {};
      const again =
        finding.happened === false && finding.againAt !== undefined ? { retryAt: iso(finding.againAt) } : {};
      return { type: "tool.reconciled", data: { callId, tool, happened: finding.happened, ...output, ...again } };
    }
    case "interrupt.announced":
    case "interrupt.reminded":
    case "loop.noticed":
    case "memory.saved":
    case "step.reached":
    case "board.written":
    case "input.checked":
    case "request.changed":
    case "guard.charged":
    case "guard.altered":
    case "guard.held":
    case "tool.held":
    case "tool.lingering":
    case "tool.withdrawn":
    case "run.resumed":
    case "run.recovered":
    case "run.revised":
    case "session.cleared":
    case "session.forked":
    case "session.imported":
    case "summary.started":
    case "run.stopping":
    case "tool.prepared":
      return undefined;
  }
}

function retry(event: { type: string; retryAt?: number }): { retryAt?: string } {
  return event.retryAt === undefined ? {} : { retryAt: iso(event.retryAt) };
}

let last = { ms: 0, text: "" };

/** Formatting a date costs more than the rest of a delta, and many come in one millisecond. */
export function iso(ms: number): string {
  if (ms !== last.ms) last = { ms, text: new Date(ms).toISOString() };
  return last.text;
}
