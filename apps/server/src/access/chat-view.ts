import {
  type AgentInfo,
  type Answer,
  BelayError,
  type Ending,
  type Interrupt,
  isRecord,
  type Json,
  type Message,
  type Outcome,
  type RunError,
  type RunEvent,
  type RunInfo,
  type SessionEvent,
  type SessionInfo,
  textPart,
} from "@agent/contracts";
import type { RunHandle } from "@agent/interface";

// All that a caller with the permission `chat` is shown. Each function builds a new value from fields that it names, and
// never spreads the one that it was given. So an event, a field or an error that is added later is hidden until it is
// listed here.

/** Whether the tool is `visible` in this agent. With no agent, whether it is in every agent that has it. */
type IsVisible = (tool: string, agent?: string) => boolean;

/** Gives an event as a caller may see it, or undefined if it is hidden. Give it a run's events in order, from the first. */
export type EventFilter = <Event extends SessionEvent>(event: Event) => Event | undefined;

/** The failures that a customer can do something about. Any other is reported as `run_failed`. */
const failures = new Map([
  ["blocked", "This was blocked. Try saying it another way."],
  ["content_filtered", "This was blocked. Try saying it another way."],
  ["context_overflow", "This conversation is too long. Start a new one."],
  ["unsupported_input", "An attachment cannot be read. Send the message without it."],
]);
const otherFailure = { code: "run_failed", message: "Something went wrong. Try again." };

const waitingNotices: Record<Exclude<Interrupt["kind"], "question">, string> = {
  approval: "This is waiting for approval.",
  "unknown-outcome": "This is waiting for someone to check it.",
};

/** The refusals whose message speaks only of the caller's own request. Any other keeps its code, and loses its message. */
const plainRefusals = new Set([
  ...["invalid_input", "invalid_json", "too_deep", "too_large", "wrong_answer", "wrong_format", "forbidden"],
  ...["unknown_run", "unknown_agent", "unknown_interrupt", "unknown_session", "expired", "withdrawn", "superseded"],
  ...["conflict", "ambiguous_retry", "partly_answered", "session_busy", "session_full", "closed", "run_unreachable"],
]);
const otherRefusals = new Map([
  ["already_answered", "This has already been answered. Nothing was changed."],
  ...["rate_limited", "queue_full", "too_many_streams", "too_many_bodies"].map(
    (code) => [code, "There are too many requests. Try again soon."] as const,
  ),
]);

/** What to tell a customer in place of a refusal's message. */
export function refusalForChat(code: string, message: string): string {
  if (plainRefusals.has(code)) return message;
  return otherRefusals.get(code) ?? "The server could not do this.";
}

/** What a customer sees of agents and of their own runs. */
export class ChatView {
  readonly #isVisible: IsVisible;
  /** The caller's name, which is stored with each answer that it gives. */
  readonly #name: string;

  constructor(isVisible: IsVisible, name: string) {
    this.#isVisible = isVisible;
    this.#name = name;
  }

  agent({ name, description, kind, tools }: AgentInfo): AgentInfo {
    const shown = tools.filter((tool) => this.#isVisible(tool.name, name));
    return {
      name,
      description,
      kind,
      tools: shown.map(({ name, description, effect }) => ({ name, description, effect })),
    };
  }

  run(run: RunHandle<Json>): RunHandle<Json> {
    const refuse = (): Promise<never> =>
      Promise.reject(new BelayError("forbidden", "This key may not see inside a run. It needs the permission read."));
    return {
      id: run.id,
      session: run.session,
      info: async () => this.info(await run.info()),
      outcome: async () => this.#outcome(await run.outcome(), (await run.info()).agent) as Outcome<Json>,
      events: ({ after, ...options } = {}) => {
        // The filter learns each run's agent from its first event, so it is also given those that the caller has had.
        const filter = this.eventFilter();
        return filtered(run.events(options), (event) => {
          const shown = filter(event);
          return Number(event.id) <= Number(after) ? undefined : shown;
        });
      },
      explain: refuse,
      request: refuse,
    };
  }

  /** It has no `usage` and no `traceId`, whatever its type says. */
  info(info: RunInfo): RunInfo {
    const { agent, scope, user, title, createdAt, updatedAt } = info;
    return { ...this.#outcome(info, agent), agent, scope, user, title, createdAt, updatedAt } as RunInfo;
  }

  session({ session, scope, user, agent, title, status, updatedAt }: SessionInfo): SessionInfo {
    return { session, scope, user, agent, title, status, updatedAt };
  }

  interrupt(interrupt: Interrupt, agent?: string): Interrupt {
    const { id, kind, session, runId, rootRunId, tool, input, message, schema, expiresAt } = interrupt;
    const facts = { id, kind, session, runId, rootRunId, expiresAt };
    // Arguments are an object. Any other input is something that a guard holds back, such as the tool's result.
    const call = tool !== undefined && this.#isVisible(tool, agent) && isRecord(input) && { tool, input };
    if (kind === "question") return { ...facts, message, schema, tool, ...call };
    return { ...facts, message: waitingNotices[kind], ...call };
  }

  eventFilter(): EventFilter {
    const runs = new Map<string, { agent: string; isChild: boolean }>();
    const filter = (event: SessionEvent): object | undefined => {
      if (event.runId === undefined) return aboutSession(event);
      const { type, id, at, runId, parentRunId } = event;
      if (type === "run.queued") runs.set(runId, { agent: event.data.agent, isChild: parentRunId !== undefined });
      // Without a run's first event, it is not known whose tools it has, nor whether its words are for the customer.
      const run = runs.get(runId);
      if (!run) return undefined;
      if (type === "run.handed") run.agent = event.data.agent;
      const data = this.#aboutCall(event, run.agent) ?? (!run.isChild && this.#aboutRun(event, run.agent));
      return data ? { type, id, at, runId, parentRunId, data } : undefined;
    };
    return filter as EventFilter;
  }

  /** The events that are shown of a top-level run alone. What a child says is for its parent. */
  #aboutRun({ type, data }: RunEvent, agent: string): object | undefined {
    switch (type) {
      case "run.queued": {
        // A message whose id is null is a note that the server added.
        const shown = data.input.map((message, at) => (data.messageIds?.[at] === null ? [] : said(message)));
        const messageIds = data.messageIds?.filter((_, at) => shown[at]?.length);
        return { agent: data.agent, input: shown.flat(), messageIds };
      }
      case "run.started":
      case "run.resumed":
      case "run.paused":
      case "text.retracted":
        return {};
      case "run.finished":
        return endingOf(data);
      case "model.started":
        return { step: data.step };
      case "text.delta":
        return { text: data.text };
      case "model.finished": {
        const { step, finish } = data;
        if (data.problem !== undefined)
          return { step, finish, text: "", reasoning: "", calls: [], problem: "This reply was not used." };
        const calls = data.calls
          .filter(({ tool }) => this.#isVisible(tool, agent))
          .map(({ callId, tool, arguments: text }) => ({ callId, tool, arguments: text }));
        return { step, finish, text: data.text, reasoning: "", calls };
      }
      default:
        return undefined;
    }
  }

  /** The events that are shown of a run and of its children. */
  #aboutCall({ type, data }: RunEvent, agent: string): object | undefined {
    switch (type) {
      case "tool.started":
      case "tool.finished":
      case "tool.reconciled": {
        const { callId, tool } = data;
        if (!this.#isVisible(tool, agent)) return undefined;
        if (type === "tool.started") return { callId, tool, input: data.input };
        if (type === "tool.reconciled") return { callId, tool, happened: data.happened, output: data.output };
        // An error is written for the model, and can quote an exception, a guard or a reviewer.
        return { callId, tool, isError: data.isError, output: data.isError ? "The call failed." : data.output };
      }
      case "interrupt.opened":
        return { interrupt: this.interrupt(data.interrupt, agent), callId: data.callId };
      case "interrupt.answered":
        return { interruptId: data.interruptId, answer: this.#answer(data.answer) };
      case "interrupt.closed":
        return { interruptId: data.interruptId, reason: data.reason };
      default:
        return undefined;
    }
  }

  #answer(answer: Answer): Answer {
    if (answer.type !== "reply") return { type: answer.type };
    return { type: "reply", value: answer.by === this.#name ? answer.value : null };
  }

  #outcome(all: Outcome<Json> | RunInfo, agent: string): object {
    const { runId, session, status } = all;
    // A receipt does not say which agent made a call, so no agent that has the tool may hide it.
    const isShown = ({ tool }: { tool: string }): boolean => this.#isVisible(tool, agent) && this.#isVisible(tool);
    return {
      runId,
      session,
      ...(all.status === "done" || all.status === "failed" ? endingOf(all) : { status }),
      ...(all.status === "paused" && { wakesAt: all.wakesAt }),
      interrupts: all.interrupts.map((one) => this.interrupt(one, one.runId === runId ? agent : undefined)),
      actions: all.actions.filter(isShown).map(({ callId, tool, input, status }) => ({ callId, tool, input, status })),
    };
  }
}

function aboutSession({ type, id, at, data }: SessionEvent): object | undefined {
  if (type === "session.cleared") return { type, id, at, data: {} };
  return type === "session.rewound" ? { type, id, at, data: { runs: data.runs } } : undefined;
}

function endingOf(ending: Ending): Ending {
  if (ending.status === "done") return { status: "done", output: ending.output };
  return ending.status === "failed" ? { status: "failed", error: failureOf(ending.error) } : { status: ending.status };
}

function failureOf({ code }: RunError): RunError {
  const message = failures.get(code);
  return message === undefined ? otherFailure : { code, message };
}

/** What a person or the assistant said in a message of a run's input. */
function said({ role, content }: Message): Message[] {
  if (role !== "user" && role !== "assistant") return [];
  const parts = content.flatMap((part): object[] => {
    if (part.type === "text") return [textPart(part.text)];
    if (part.type !== "image" && part.type !== "file") return [];
    const { type, mediaType, data, url } = part;
    return [{ type, mediaType, data, url, name: type === "file" ? part.name : undefined }];
  });
  return parts.length === 0 ? [] : [{ role, content: parts } as Message];
}

/** The events that pass the filter. A generator would not do, since it cannot be left while it waits. */
export function filtered(
  events: AsyncIterableIterator<RunEvent>,
  filter: EventFilter,
): AsyncIterableIterator<RunEvent> {
  const end = { done: true, value: undefined } as const;
  return {
    async next() {
      for (let next = await events.next(); !next.done; next = await events.next()) {
        const value = filter(next.value);
        if (value) return { done: false, value };
      }
      return end;
    },
    async return() {
      await events.return?.();
      return end;
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
