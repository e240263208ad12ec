import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import {
  type CallNode,
  type ModelNode,
  nodesIn,
  type Percentiles,
  type RunNode,
  type RunStats,
  type Spending,
  type Stats,
  type Store,
} from "@agent/contracts";
import { iso } from "../core/time.ts";
import { recordOf, runPages } from "../journal/index-rows.ts";
import { treesOf } from "./explain.ts";

/**
 * Which runs to count. `since` is in Unix milliseconds, and is compared with when a run was queued. `periods` is the
 * number of equal parts into which the time since then is divided.
 */
export type StatsQuery = {
  agent?: string;
  scope?: string;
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

/**
 * Totals and percentiles for the runs that match, from one read of each session. Imported runs are left out. So are the
 * steps of flows, which are not tool calls.
 */
export async function statsOf(store: Store, { periods = 0, ...query }: StatsQuery, now: number): Promise<Stats> {
  const { since = 0 } = query;
  const periodMs = (now - since) / periods;
  const { sessions, isPartial } = await chosenRuns(store, query);
  const [runs, models, calls]: [RunFacts[], ModelFacts[], CallFacts[]] = [[], [], []];
  for (const [session, { from, ids }] of sessions) {
    // A store may answer without ever yielding to the event loop, which would keep leases from being renewed.
    await yieldToEventLoop();
    for (const [id, root] of await treesOf(store, session, from, { versions: false })) {
      const period = Math.min(periods - 1, Math.floor((Date.parse(root.at) - since) / periodMs));
      for (const node of ids.has(id) ? nodesIn(root) : []) {
        if (node.type === "run") {
          const { agent, status, steps, activeMs } = node;
          runs.push({ agent, status, steps, activeMs, isRoot: node === root, period });
        } else if (node.type === "model" && !node.unsent) {
          const { agent, model, modelVersion, usage, error } = node;
          models.push({ agent, model, modelVersion, usage, hasFailed: error !== undefined, period });
        } else if (node.type === "call" && node.step === undefined) {
          const { tool, status, durationMs, attempts } = node;
          calls.push({ tool, status, durationMs, attempts });
        }
      }
    }
  }
  const [runsOf, modelsOf] = [grouped(runs, "agent"), grouped(models, "agent")];
  const roots = runs.filter(({ isRoot }) => isRoot);
  return {
    ...runStats(roots, models),
    isPartial,
    periods: Array.from({ length: periods }, (_, at) => {
      const isThen = ({ period }: { period: number }): boolean => period === at;
      return { from: iso(since + at * periodMs), ...runStats(roots.filter(isThen), models.filter(isThen)) };
    }),
    agents: [...new Set([...runsOf.keys(), ...modelsOf.keys()])]
      .sort()
      .map((agent) => ({ agent, ...runStats(runsOf.get(agent) ?? [], modelsOf.get(agent) ?? []) })),
    models: [...grouped(models, "model")].map(([model, own]) => ({
      model,
      versions: [...new Set(own.flatMap(({ modelVersion }) => modelVersion ?? []))].sort(),
      ...spending(own),
      failed: own.filter(({ hasFailed }) => hasFailed).length,
      latencyMs: percentiles(own.flatMap(({ usage, hasFailed }) => (usage && !hasFailed ? usage.durationMs : []))),
    })),
    tools: [...grouped(calls, "tool")].map(([tool, own]) => toolStats(tool, own)),
  };
}

/**
 * By session, the ids of the runs to count and the first event of the earliest. `isPartial` means that the limit left
 * some out.
 */
type ChosenRuns = { sessions: Map<string, { from: number; ids: Set<string> }>; isPartial: boolean };

async function chosenRuns(
  store: Store,
  { agent, since = 0, limit = Infinity, ...place }: StatsQuery,
): Promise<ChosenRuns> {
  const sessions: ChosenRuns["sessions"] = new Map();
  let count = 0;
  for await (const rows of runPages(store, place)) {
    let isLast = false;
    for (const row of rows) {
      const { info, firstSeq: from, consolidates } = recordOf(row);
      if (info.imported) continue;
      if (Date.parse(info.createdAt) < since) isLast = true;
      else if (!consolidates && info.agent === (agent ?? info.agent)) {
        if (++count > limit) return { sessions, isPartial: true };
        sessions.set(row.session, { from, ids: (sessions.get(row.session)?.ids ?? new Set<string>()).add(row.id) });
      }
    }
    await yieldToEventLoop();
    if (isLast) break;
  }
  return { sessions, isPartial: false };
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
function grouped<Key extends string, Item extends Record<Key, string>>(items: Item[], key: Key): Map<string, Item[]> {
  const groups = new Map(
    [...new Set(items.map((item): string => item[key]))].sort().map((name) => [name, [] as Item[]]),
  );
  for (const item of items) groups.get(item[key])?.push(item);
  return groups;
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function ratio(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}
