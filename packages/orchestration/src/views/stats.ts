import {
  type CallNode,
  isYieldDue,
  type ModelNode,
  nodesIn,
  type Percentiles,
  type RunNode,
  type RunStats,
  type Spending,
  type Stats,
  type Store,
  type TreeNode,
  yieldIfDue,
} from "@agent/contracts";
import { lost } from "../core/errors.ts";
import { mapInSlices } from "../core/slices.ts";
import { iso } from "../core/time.ts";
import { type OnDamage, unlessDamaged } from "../journal/damage.ts";
import { recordOf } from "../journal/index-rows.ts";
import { runRows } from "../journal/pages.ts";
import { treesOf } from "./explain.ts";

/**
 * Which runs to count. `since` is in Unix milliseconds, and is compared with when a run was queued. `periods` is the
 * number of equal parts into which the time since then is divided.
 */
export type StatsQuery = {
  agent?: string;
  scope?: string;
  user?: string;
  session?: string;
  since?: number;
  periods?: number;
  limit?: number;
};

// Only these facts are kept of each run, model call and tool call, so that memory does not grow with the messages.
type RunFacts = Pick<RunNode, "agent" | "status" | "steps" | "activeMs"> & { isRoot: boolean; period: number };
type ModelFacts = Pick<ModelNode, "agent" | "model" | "modelVersion" | "usage"> & {
  hasFailed: boolean;
  period: number;
};
type CallFacts = Pick<CallNode, "tool" | "status" | "durationMs" | "attempts">;
type Facts = { runs: RunFacts[]; models: ModelFacts[]; calls: CallFacts[] };

/** Rows are in the order stored, which is only roughly that of their times. This many old ones in a row end a search. */
const mostOldRows = 100;

/**
 * Totals and percentiles for the runs that match, from one read of each session. Imported runs are left out. So are the
 * steps of flows, which are not tool calls, and whatever is damaged.
 */
export async function statsOf(
  store: Store,
  { periods = 0, ...query }: StatsQuery,
  now: number,
  report: OnDamage,
): Promise<Stats> {
  const { since = 0 } = query;
  const periodMs = (now - since) / periods;
  const periodOf = (at: string): number => Math.min(periods - 1, Math.floor((Date.parse(at) - since) / periodMs));
  const damaged = new Set<string>();
  const onDamage: OnDamage = (session, error) => {
    damaged.add(session);
    report(session, error);
  };
  const { sessions, isPartial } = await chosenRuns(store, query, onDamage);
  const all: Facts[] = [];
  for (const [session, chosen] of sessions) {
    await yieldIfDue();
    const facts = await unlessDamaged(session, onDamage, () => factsOf(store, session, chosen, periodOf));
    if (facts) all.push(facts);
  }

  const runs = all.flatMap((facts) => facts.runs);
  const models = all.flatMap((facts) => facts.models);
  const calls = all.flatMap((facts) => facts.calls);
  const roots = runs.filter(({ isRoot }) => isRoot);
  await yieldIfDue();
  const [runsOf, modelsOf] = [grouped(runs, "agent"), grouped(models, "agent")];
  const [rootsIn, modelsIn] = [grouped(roots, "period"), grouped(models, "period")];
  await yieldIfDue();
  return {
    ...runStats(roots, models),
    isPartial,
    ...(damaged.size > 0 && { damaged: [...damaged] }),
    periods: await mapInSlices(Array(periods).keys(), (at) => ({
      from: iso(since + at * periodMs),
      ...runStats(rootsIn.get(at) ?? [], modelsIn.get(at) ?? []),
    })),
    agents: await mapInSlices([...new Set([...runsOf.keys(), ...modelsOf.keys()])].sort(), (agent) => ({
      agent,
      ...runStats(runsOf.get(agent) ?? [], modelsOf.get(agent) ?? []),
    })),
    models: await mapInSlices(grouped(models, "model"), ([model, own]) => ({
      model,
      versions: [...new Set(own.flatMap(({ modelVersion }) => modelVersion ?? []))].sort(),
      ...spending(own),
      failed: own.filter(({ hasFailed }) => hasFailed).length,
      latencyMs: percentiles(own.flatMap(({ usage, hasFailed }) => (usage && !hasFailed ? usage.durationMs : []))),
    })),
    tools: await mapInSlices(grouped(calls, "tool"), ([tool, own]) => toolStats(tool, own)),
  };
}

/** The status in the row of each of a session's runs that is to be counted, and the first event of the earliest. */
type Chosen = { from: number; statuses: Map<string, string> };

/** `isPartial` means that the limit left some runs out. */
async function chosenRuns(
  store: Store,
  { agent, since = 0, limit = Infinity, ...place }: StatsQuery,
  onDamage: OnDamage,
): Promise<{ sessions: Map<string, Chosen>; isPartial: boolean }> {
  const sessions = new Map<string, Chosen>();
  let [count, oldRows] = [0, 0];
  for await (const row of runRows(store, place)) {
    const record = await unlessDamaged(row.session, onDamage, () => recordOf(row));
    if (!record || record.info.imported) continue;
    const { info, firstSeq, consolidates } = record;
    oldRows = Date.parse(info.createdAt) < since ? oldRows + 1 : 0;
    if (oldRows === mostOldRows) break;
    if (oldRows > 0 || consolidates || info.agent !== (agent ?? info.agent)) continue;
    if (++count > limit) return { sessions, isPartial: true };
    const { from, statuses } = sessions.get(row.session) ?? { from: firstSeq, statuses: new Map<string, string>() };
    sessions.set(row.session, { from: Math.min(from, firstSeq), statuses: statuses.set(row.id, row.status) });
  }
  return { sessions, isPartial: false };
}

/** Throws `journal_damaged` if a run's events are missing, or hold what would spoil the totals of other sessions. */
async function factsOf(
  store: Store,
  session: string,
  { from, statuses }: Chosen,
  periodOf: (at: string) => number,
): Promise<Facts> {
  const facts: Facts = { runs: [], models: [], calls: [] };
  const trees = await treesOf(store, session, from, { versions: false, texts: false });
  for (const [id, status] of statuses) {
    const root = trees.get(id);
    // A run that is done stays so. If its events say otherwise, the last of them are lost.
    if (!root || (status === "done" && root.status !== status)) {
      if (await store.run(id)) throw lost(`Run ${id}`, session);
      continue;
    }
    const period = periodOf(root.at);
    for (const node of nodesIn(root)) {
      if (isYieldDue()) await yieldIfDue();
      if (!isCountable(node)) throw lost(`An event of run ${id}`, session);
      if (node.type === "run") {
        const { agent, status, steps, activeMs } = node;
        facts.runs.push({ agent, status, steps, activeMs, isRoot: node === root, period });
      } else if (node.type === "model" && !node.unsent) {
        const { agent, model, modelVersion, usage, error } = node;
        facts.models.push({ agent, model, modelVersion, usage, hasFailed: error !== undefined, period });
      } else if (node.type === "call" && node.step === undefined) {
        const { tool, status, durationMs, attempts } = node;
        facts.calls.push({ tool, status, durationMs, attempts });
      }
    }
  }
  return facts;
}

/** Whether the node's names are texts, and its amounts numbers or unknown. */
function isCountable(node: TreeNode): boolean {
  const areAmounts = (...values: unknown[]): boolean => values.every((value) => Number.isFinite(value ?? 0));
  if (node.type === "run") return typeof node.agent === "string" && areAmounts(node.steps, node.activeMs);
  if (node.type === "call") return typeof node.tool === "string" && areAmounts(node.durationMs);
  if (node.type !== "model") return true;
  const { inputTokens, outputTokens, costUsd, durationMs } = node.usage ?? {};
  return typeof node.model === "string" && areAmounts(inputTokens, outputTokens, costUsd, durationMs);
}

function runStats(runs: readonly RunFacts[], models: readonly ModelFacts[]): RunStats {
  const ended = runs.filter(({ status }) => /^(done|failed|cancelled)$/.test(status));
  const count = (wanted: string): number => ended.filter(({ status }) => status === wanted).length;
  return {
    runs: runs.length,
    done: count("done"),
    failed: count("failed"),
    cancelled: count("cancelled"),
    completionRate: ratio(count("done"), ended.length),
    meanSteps: ratio(sum(ended.map(({ steps }) => steps)), ended.length),
    latencyMs: percentiles(ended.map(({ activeMs }) => activeMs)),
    ...spending(models),
  };
}

function toolStats(tool: string, calls: readonly CallFacts[]): Stats["tools"][number] {
  const count = (wanted: CallFacts["status"]): number => calls.filter(({ status }) => status === wanted).length;
  const [ok, failed] = [count("ok"), count("error")];
  return {
    tool,
    calls: calls.length,
    ok,
    failed,
    invalid: count("invalid"),
    denied: count("denied"),
    successRate: ratio(ok, ok + failed),
    durationMs: percentiles(calls.flatMap(({ durationMs, attempts }) => (attempts > 0 ? (durationMs ?? []) : []))),
  };
}

function spending(models: readonly ModelFacts[]): Spending {
  const total = (name: "inputTokens" | "outputTokens" | "costUsd"): number =>
    sum(models.map(({ usage }) => usage?.[name] ?? 0));
  return {
    modelCalls: models.length,
    inputTokens: total("inputTokens"),
    outputTokens: total("outputTokens"),
    costUsd: total("costUsd"),
    unpriced: models.filter(({ usage }) => typeof usage?.costUsd !== "number").length,
  };
}

function percentiles(values: number[]): Percentiles {
  values.sort((a, b) => a - b);
  const rank = (percent: number): number => values[Math.ceil((values.length * percent) / 100) - 1] ?? 0;
  return values.length === 0 ? null : { p50: rank(50), p90: rank(90), p99: rank(99) };
}

/** Groups the items by one of their fields, with the groups sorted by its value. */
function grouped<Item, Key extends keyof Item>(items: Item[], key: Key): Map<Item[Key], Item[]> {
  const groups = new Map([...new Set(items.map((item) => item[key]))].sort().map((name) => [name, [] as Item[]]));
  for (const item of items) groups.get(item[key])?.push(item);
  return groups;
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function ratio(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}
