import { type Interrupt, type Json, type Outcome, outputText, parseJson, type RunEvent } from "@agent/contracts";
import type { Run } from "../access/access.ts";
import { withheldNotice } from "../access/withheld.ts";
import { eventsOf } from "../http/sse.ts";

/** What follows retracted text, for a client that cannot take it back. */
export const withdrawnNotice = "\n\n[The text above was withdrawn.]";

export type Call = { callId: string; tool: string; input: unknown };

/**
 * One part of a run, as a chat client shows it. A `step` ends any text before it, and `retract` takes back all that
 * came since the last `step`.
 */
export type ReplyPiece =
  | { type: "step" | "retract" }
  | { type: "text" | "reasoning"; text: string }
  | ({ type: "call" } & Call)
  | { type: "result"; callId: string; status: "ok" | "error" | "denied"; output: string };

/** An open interrupt with its call. `isShown` says whether the client already has that call. */
export type Ask = { interrupt: Interrupt; call: Call; isShown: boolean };

type Waiting = {
  asks: Ask[];
  /** Whether the client has calls that wait for something other than their own interrupt, such as a sub-agent. */
  hasWaitingCalls: boolean;
};

/** The last part of a reply. */
export type Ending = { type: "end"; outcome: Outcome<Json> } & Waiting;

/**
 * A run as a chat reply: its own text and calls, and those of its children's calls that a person is asked about.
 * With the ids of `answered` interrupts, it starts at the pause in which they were open, since the client already has
 * what came before.
 */
export async function* replyOf(
  run: Run,
  signal: AbortSignal,
  answered: readonly string[] = [],
): AsyncGenerator<ReplyPiece | Ending> {
  const from = answered.length > 0 ? await pauseBefore(run, answered) : 0;
  const reply = new Reply(run.id);
  for await (const event of eventsOf(run, undefined, signal)) {
    const pieces = reply.onEvent(event);
    if (event.id === undefined || Number(event.id) > from) yield* pieces;
    if (Number(event.id) === from) reply.markAsked();
  }
  if (signal.aborted) return;
  const outcome = await run.outcome();
  const notice = withheldNotice(outcome);
  if (notice) yield* [{ type: "step" }, { type: "text", text: notice }] as const;
  yield { type: "end", outcome, ...reply.waiting(outcome.interrupts) };
}

/** The id of the pause in which these interrupts were open. */
export async function pauseBefore(run: Run, answered: readonly string[]): Promise<number> {
  let pause = 0;
  for await (const { type, id, runId, data } of run.events({ follow: false })) {
    if (type === "run.paused" && runId === run.id) pause = Number(id);
    if ((type === "interrupt.answered" || type === "interrupt.closed") && answered.includes(data.interruptId)) break;
  }
  return pause;
}

/** Turns a run's events, given in order, into the pieces of its reply. */
export class Reply {
  readonly #runId: string;
  /** The top-level run's calls that the client has not been sent yet, as the model wrote them. */
  readonly #written = new Map<string, Call>();
  /** The calls that the client has, and has no result for. */
  readonly #shown = new Set<string>();
  readonly #asked = new Map<string, { interrupt: Interrupt; callId: string }>();
  #said = { text: "", reasoning: "" };
  #hasAnswered = false;

  constructor(runId: string) {
    this.#runId = runId;
  }

  onEvent(event: RunEvent): ReplyPiece[] {
    return [...this.#forCalls(event), ...(event.runId === this.#runId ? this.#forText(event) : [])];
  }

  /** Records that the client already has the call of each open interrupt, from the reply that ended at this pause. */
  markAsked(wasSent: (callId: string) => boolean = () => true): void {
    for (const { callId } of this.#asked.values()) if (wasSent(callId)) this.#shown.add(callId);
  }

  /** What the reply waits for, given its open interrupts. By default, those are the ones that its events left open. */
  waiting(open: readonly Interrupt[] = [...this.#asked.values()].map(({ interrupt }) => interrupt)): Waiting {
    const asks = open.map((interrupt) => {
      const call = callOf(interrupt, this.#asked.get(interrupt.id)?.callId);
      return { interrupt, call, isShown: this.#shown.has(call.callId) };
    });
    const hasWaitingCalls = this.#shown.size > asks.filter(({ isShown }) => isShown).length;
    return { asks, hasWaitingCalls };
  }

  #forText({ type, data }: RunEvent): ReplyPiece[] {
    switch (type) {
      case "model.started":
        this.#hasAnswered = false;
        return [...this.#retract(), { type: "step" }];
      case "text.delta":
      case "reasoning.delta": {
        const kind = type === "text.delta" ? "text" : "reasoning";
        this.#said[kind] += data.text;
        return [{ type: kind, text: data.text }];
      }
      case "text.retracted":
        return this.#retract();
      case "model.finished": {
        // Deltas can differ from the stored text in the white space around it.
        const pieces = data.text.trim().startsWith(this.#said.text.trim()) ? [] : this.#retract();
        for (const kind of ["reasoning", "text"] as const) {
          const rest = data[kind].startsWith(this.#said[kind]) ? data[kind].slice(this.#said[kind].length) : "";
          if (rest !== "") pieces.push({ type: kind, text: rest });
        }
        for (const { callId, tool, arguments: text } of data.calls)
          this.#written.set(callId, { callId, tool, input: parseJson(text) ?? text });
        this.#hasAnswered = data.calls.length === 0 && data.problem === undefined;
        if (data.problem !== undefined && data.calls.length === 0 && data.text !== "") pieces.push({ type: "retract" });
        this.#said = { text: "", reasoning: "" };
        return pieces;
      }
      case "run.finished":
        // A flow's output, or an answer that a guard held back, has not been sent as a model's reply, so it is sent
        // now.
        return data.status === "done" && !this.#hasAnswered
          ? [...this.#retract(), { type: "step" }, { type: "text", text: outputText(data.output) }]
          : [];
      default:
        return [];
    }
  }

  #retract(): ReplyPiece[] {
    const { text, reasoning } = this.#said;
    this.#said = { text: "", reasoning: "" };
    return text + reasoning === "" ? [] : [{ type: "retract" }];
  }

  #forCalls({ type, data }: RunEvent): ReplyPiece[] {
    switch (type) {
      case "tool.started":
        return this.#show(data.callId, data.input);
      case "tool.finished":
        return this.#settle(data.callId, data.isError ? "error" : "ok", data.output);
      case "tool.reconciled":
        return data.happened ? this.#settle(data.callId, "ok", data.output ?? "") : [];
      case "interrupt.opened":
        this.#asked.set(data.interrupt.id, { interrupt: data.interrupt, callId: data.callId ?? data.interrupt.id });
        return [];
      case "interrupt.answered":
      case "interrupt.closed": {
        const callId = this.#asked.get(data.interruptId)?.callId ?? "";
        this.#asked.delete(data.interruptId);
        if ("reason" in data)
          return /^(reconciled|late-result)$/.test(data.reason)
            ? []
            : this.#settle(callId, "denied", `It was not answered: ${data.reason}.`);
        const { answer } = data;
        if (answer.type === "deny") return this.#settle(callId, "denied", answer.reason ?? "It was denied.");
        if (answer.type === "reply") return this.#settle(callId, "ok", outputText(answer.value));
        if (answer.type === "happened") return this.#settle(callId, "ok", outputText(answer.output ?? "It happened."));
        return callId === data.interruptId ? this.#settle(callId, "ok", "It was approved.") : [];
      }
      default:
        return [];
    }
  }

  #show(callId: string, input?: Json): ReplyPiece[] {
    const call = this.#written.get(callId);
    this.#written.delete(callId);
    if (!call || this.#shown.has(callId)) return [];
    this.#shown.add(callId);
    return [{ type: "call", ...call, input: input ?? call.input }];
  }

  #settle(callId: string, status: "ok" | "error" | "denied", output: string): ReplyPiece[] {
    const shown = this.#show(callId);
    return this.#shown.delete(callId) ? [...shown, { type: "result", callId, status, output }] : [];
  }
}

/** A guard's question about an input or a reply is shown as a call of its own. */
function callOf({ id, tool = "approval", input = {} }: Interrupt, callId = id): Call {
  return { callId, tool, input };
}

/** An outcome in words, for protocols that can give only text. */
export function outcomeText(outcome: Outcome<Json>): string {
  const notice = withheldNotice(outcome);
  if (notice) return notice;
  if (outcome.status === "done") return outputText(outcome.output);
  if (outcome.status === "failed") return outcome.error.message;
  return outcome.status === "paused" ? pauseNotice(outcome) : "The run was cancelled.";
}

/** What a protocol that can give only text says in place of an outcome that this server cannot wait for. */
export function unfinishedNotice({ id }: Run): string {
  return `Run ${id} is stored and will be finished, but its result cannot be given now. Do not ask for it again.`;
}

function pauseNotice({ runId, interrupts, ...rest }: Outcome<Json>): string {
  const wakes = "wakesAt" in rest ? ` until ${rest.wakesAt}` : "";
  if (interrupts.length === 0) return `Run ${runId} is paused${wakes}, and will go on by itself.`;
  const lines = interrupts.map(({ id, message }) => `- ${message} (${id})`);
  return [
    `Run ${runId} is waiting for a person, and will go on once they answer. Do not ask for it again.`,
    ...lines,
  ].join("\n");
}
