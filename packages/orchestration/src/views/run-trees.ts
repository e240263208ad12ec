import {
  type CallNode,
  type InterruptNode,
  type Json,
  type Message,
  type ModelNode,
  type NoteNode,
  parseJson,
  type ResourceUsage,
  type RunNode,
  type StepNode,
  type TreeNode,
  textOf,
  type VersionsNode,
} from "@agent/contracts";
import type { Fork, StoredReply } from "../core/events.ts";
import { reasoningOf } from "../core/model-calls.ts";
import { iso } from "../core/time.ts";
import { usageAfter } from "../features/budget/usage.ts";
import { actionsIn, emptyReceipt, type Receipt, receiptAfter } from "../features/receipt/receipt.ts";
import { type JournalEvent, ruleFor } from "../machine/features.ts";

export type Versions = Pick<VersionsNode, "belay" | "models" | "prompt" | "tools">;

type Holder = RunNode | StepNode | CallNode;

/**
 * A run whose tree is being built. `step` is its latest step, and `model` its running model call. `activeSince` is set
 * while it is being driven, and is the time up to which `node.activeMs` has been counted.
 */
type OpenRun = {
  node: RunNode;
  agent: string;
  parent?: OpenRun;
  manifest?: string;
  step?: StepNode;
  model?: ModelNode;
  activeSince?: number;
  receipt: Receipt;
};

/**
 * Builds the trees of a session's runs from its events, given in order. It folds no state, so events of unknown types
 * can be left out.
 */
export class RunTrees {
  /** The top-level runs by id, and any child whose parent began before the first event. */
  readonly roots = new Map<string, RunNode>();
  readonly #versionsOf: (manifest: string) => Versions | undefined;
  readonly #keepsTexts: boolean;
  readonly #runs = new Map<string, OpenRun>();
  readonly #calls = new Map<string, CallNode>();
  readonly #interrupts = new Map<string, { node: InterruptNode; call?: CallNode; isAboutResult: boolean }>();
  readonly #holders = new Map<TreeNode, Holder>();
  /** The calls whose result a guard holds. */
  readonly #held = new Set<string>();
  /** The position and time of the event that is being taken in, which new and changed nodes are stamped with. */
  #place = { first: 0, last: 0, at: "", until: "" };

  constructor(versionsOf: (manifest: string) => Versions | undefined, { texts = true } = {}) {
    this.#keepsTexts = texts;
    this.#versionsOf = versionsOf;
  }

  onEvent(event: JournalEvent, seq: number): void {
    const at = iso(event.at);
    this.#place = { first: seq, last: seq, at, until: at };
    const run = this.#runs.get(event.run);
    if (event.type === "run.queued" || event.type === "child.queued") this.#queued(event);
    if (!run) return;
    const call = "call" in event ? this.#calls.get(event.call) : undefined;
    this.#forRun(run, event);
    this.#forModel(run, event);
    this.#forInterrupt(run, call, event);
    if (call) this.#forCall(run, call, event);
    for (let one: OpenRun | undefined = run; one; one = one.parent) {
      one.receipt = receiptAfter(one.receipt, event);
      one.node.usage = usageAfter(one.node.usage, event);
    }
    if (event.type === "run.finished" && event.ending.status === "cancelled") closeCalls(run.node);
    const text = ruleFor(event.type)?.note?.(event);
    const isOfStep = run.model !== undefined && run.step !== undefined && !event.type.startsWith("run.");
    if (text) this.#add<NoteNode>(call ?? (isOfStep ? run.step : undefined) ?? run.node, { type: "note", text });
  }

  rootOf(runId: string): string | undefined {
    let run = this.#runs.get(runId);
    while (run?.parent) run = run.parent;
    return run?.node.runId;
  }

  #queued(event: Extract<JournalEvent, { type: "run.queued" | "child.queued" }>): void {
    const isChild = event.type === "child.queued";
    const [parent, call] = isChild ? [this.#runs.get(event.parent), this.#calls.get(event.call)] : [];
    const fork = isChild ? undefined : event.fork;
    const said = (messages: readonly Message[]): string =>
      textOf(messages.findLast(({ role }) => role === "user")?.content ?? []);
    const node = this.#add<RunNode>(call, {
      type: "run",
      runId: event.run,
      agent: event.agent,
      status: "queued",
      input: said(fork?.goal ? [fork.goal] : event.input),
      ...(fork && { forkedFrom: originOf(fork) }),
      steps: fork ? (fork.settled?.length ?? fork.step - 1) : 0,
      activeMs: 0,
      usage: { modelCalls: 0, toolCalls: 0, inputTokens: 0, outputTokens: 0, costUsd: 0 },
      actions: [],
      nodes: [],
    });
    const run: OpenRun = { node, agent: event.agent, parent, receipt: emptyReceipt };
    // `actions` is a getter, because listing them at each event would take quadratic time in a run with many writes.
    Object.defineProperty(node, "actions", { get: () => actionsIn(run.receipt) });
    this.#runs.set(event.run, run);
    if (!call) this.roots.set(event.run, node);
  }

  #forRun(run: OpenRun, event: JournalEvent): void {
    const { node } = run;
    // Time counts as active only up to an event that a driver stored. Any process can store the events matched here.
    if (event.type === "run.recovered") run.activeSince = undefined;
    else if (!/^(interrupt\.|run\.resumed|run\.stopping|tool\.late|tool\.lingering)/.test(event.type)) {
      for (let one: OpenRun | undefined = run; one; one = one.parent) {
        if (one.activeSince === undefined) continue;
        one.node.activeMs += Math.max(0, event.at - one.activeSince);
        one.activeSince = event.at;
      }
    }
    switch (event.type) {
      case "run.started":
      case "run.continued":
      case "run.revised": {
        const { manifest, isFlow } = event.terms;
        const versions = manifest === run.manifest || isFlow ? undefined : this.#versionsOf(manifest);
        if (versions) this.#add<VersionsNode>(node, { type: "versions", agent: run.agent, ...versions });
        Object.assign(run, { manifest, activeSince: event.at });
        if (isFlow && run.agent === node.agent) node.isFlow = true;
        this.#change(node, { status: "running", error: undefined });
        break;
      }
      case "run.handed":
        run.agent = event.agent;
        break;
      case "run.paused":
      case "run.finished":
        run.activeSince = undefined;
        this.#change(node, event.type === "run.paused" ? { status: "paused" } : event.ending);
        break;
      case "step.reached": {
        const { call: callId, tool, prepared } = event;
        this.#addCall(node, { callId, tool, step: ++node.steps, input: prepared.input });
      }
    }
  }

  #forModel(run: OpenRun, event: JournalEvent): void {
    const { node, agent } = run;
    const end = (usage: ResourceUsage, change: Partial<ModelNode>): void => {
      if (run.model) this.#change(run.model, { usage, ...change });
      run.model = undefined;
    };
    switch (event.type) {
      case "model.started": {
        const { step, attempt, model } = event;
        if (run.step?.step !== step) run.step = this.#add<StepNode>(node, { type: "step", step, nodes: [] });
        run.model = this.#add<ModelNode>(run.step, { type: "model", agent, model, attempt });
        return;
      }
      case "summary.started": {
        const { model } = event;
        run.model = this.#add<ModelNode>(node, { type: "model", agent, model, purpose: "summary", attempt: 1 });
        return;
      }
      case "model.replied":
        end(event.usage, shownOf(event));
        node.steps++;
        for (const part of event.content) {
          if (part.type !== "call" || !run.step) continue;
          const input = parseJson(part.arguments) ?? part.arguments;
          this.#addCall(run.step, { callId: part.id, tool: part.name, input });
        }
        return;
      case "model.failed":
        end(event.usage, { error: event.error, fallback: event.fallback, unsent: event.unsent });
        return;
      case "guard.held": {
        const { usage, held } = event;
        if (usage) end(usage, held.hook === "afterModel" ? shownOf(held.reply) : { unsent: true });
        return;
      }
      case "context.compacted": {
        const { usage, error, modelVersion, method, tokensBefore, tokensAfter, summary } = event;
        if (usage) end(usage, { error, modelVersion });
        this.#add(node, { type: "compaction", method, tokensBefore, tokensAfter, summary });
      }
    }
  }

  #forCall(run: OpenRun, call: CallNode, event: JournalEvent): void {
    switch (event.type) {
      case "tool.prepared":
        if (this.#keepsTexts) call.input = event.prepared.input;
        return;
      case "tool.started":
        this.#change(call, { status: "open", attempts: event.attempt, startedAt: call.startedAt ?? this.#place.at });
        return;
      case "tool.doubted":
        this.#change(call, { status: "unknown" });
        return;
      case "tool.withdrawn":
        this.#change(call, { status: "withdrawn" });
        return;
      case "tool.reconciled": {
        const { finding } = event;
        if (finding.happened) this.#change(call, { status: "ok", output: textOf(finding.result.content) });
        else if (finding.happened === false && finding.againAt === undefined && !finding.running)
          ruleOut(call, run.node);
        return;
      }
      case "tool.held":
      case "tool.late":
      case "tool.finished": {
        const { result, durationMs } = event;
        const mark = event.type === "tool.finished" && event.mark !== "uncertain" ? event.mark : undefined;
        const status = mark ?? (result.isError ? "error" : "ok");
        if (event.type === "tool.held") this.#held.add(event.call);
        if (event.type === "tool.finished" && event.mark === "uncertain") call.uncertain = true;
        this.#change(call, { status, durationMs, output: textOf(result.content), artifact: result.artifact });
      }
    }
  }

  #forInterrupt(run: OpenRun, call: CallNode | undefined, event: JournalEvent): void {
    if (event.type === "interrupt.opened") {
      const { interrupt } = event;
      const earlier = this.#interrupts.get(interrupt.id)?.node;
      if (earlier) this.#change(earlier, { interrupt });
      const node = earlier ?? this.#add<InterruptNode>(call ?? run.node, { type: "interrupt", interrupt });
      if (!earlier) this.#interrupts.set(interrupt.id, { node, call, isAboutResult: this.#held.has(event.call) });
    }
    if (event.type !== "interrupt.answered" && event.type !== "interrupt.closed") return;
    const open = this.#interrupts.get(event.interrupt);
    const [answer, closed] = event.type === "interrupt.answered" ? [event.answer] : [undefined, event.reason];
    if (open) this.#change(open.node, { answer, closed });
    if (!open?.call || open.isAboutResult) return;
    if (answer?.type === "deny" || closed === "expired") open.call.status = "denied";
    if (answer?.type === "reply" || answer?.type === "happened") open.call.status = "ok";
    if (answer?.type === "not-happened") ruleOut(open.call, run.node);
  }

  #addCall(holder: Holder, call: { callId: string; tool: string; input: Json; step?: number }): void {
    const node = this.#add<CallNode>(holder, { type: "call", ...call, status: "open", attempts: 0, nodes: [] });
    this.#calls.set(call.callId, node);
  }

  #add<Node extends TreeNode>(holder: Holder | undefined, fields: Unplaced<Node>): Node {
    const node = { ...fields, ...this.#place } as unknown as Node;
    if (!this.#keepsTexts) dropTexts(node);
    if (holder) {
      (holder.nodes as TreeNode[]).push(node);
      this.#holders.set(node, holder);
      this.#change(holder, {});
    }
    return node;
  }

  /** Changes a node, and extends it and every node above it to the current event. */
  #change<Node extends TreeNode>(node: Node, change: Partial<Node>): void {
    const { last, until } = this.#place;
    Object.assign(node, change);
    if (!this.#keepsTexts) dropTexts(node);
    for (let one: TreeNode | undefined = node; one; one = this.#holders.get(one)) Object.assign(one, { last, until });
  }
}

function originOf({ runId, rootRunId, step, overrides }: Fork): RunNode["forkedFrom"] {
  return { runId, step, ...(rootRunId && { rootRunId }), ...(overrides?.model && { model: overrides.model }) };
}

/** Ends the calls that a cancelled run has left without a result. */
function closeCalls({ nodes, actions }: RunNode): void {
  const unknown = new Set(actions.filter(({ status }) => status === "unknown").map(({ callId }) => callId));
  for (const node of nodes.flatMap((one): TreeNode[] => (one.type === "step" ? one.nodes : [one]))) {
    if (node.type === "call" && node.status === "open")
      node.status = unknown.has(node.callId) ? "unknown" : "cancelled";
  }
}

/** A call of unknown outcome has been found not to have happened. It is due again, unless its run was cancelled. */
function ruleOut(call: CallNode, run: RunNode): void {
  if (call.status === "unknown") call.status = run.status === "cancelled" ? "cancelled" : "open";
}

/** The fields of nodes that can be as long as a message. */
const textFields = ["input", "output", "text", "reasoning", "summary", "interrupt", "answer"];

function dropTexts(node: Record<string, unknown>): void {
  for (const field of textFields) if (node[field] !== undefined) node[field] = undefined;
}

type Unplaced<Node> = Node extends TreeNode ? Omit<Node, "first" | "last" | "at" | "until"> : never;

function shownOf({ content, finish, problem, modelVersion }: StoredReply): Partial<ModelNode> {
  return { text: textOf(content), reasoning: reasoningOf(content), finish, problem: problem?.message, modelVersion };
}
