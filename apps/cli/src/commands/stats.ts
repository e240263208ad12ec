import type { Percentiles, RunStats, Spending } from "@agent/contracts";
import { percent } from "@agent/interface/host";
import type { Invocation } from "../invocation.ts";
import { brief, duration, table } from "../render/text.ts";

export async function stats(
  invocation: Invocation,
  flags: { agent?: string; scope?: string; user?: string; session?: string; since?: number; sample?: number },
): Promise<void> {
  const { agent, scope, user, session, since: withinMs, sample } = flags;
  const all = await (await invocation.openStore()).stats({ agent, scope, user, session, withinMs, sample });
  const times = ["P50", "P90", "P99"];
  const spent = ["TOKENS IN", "TOKENS OUT", "COST"];
  const tables = [
    [
      ["AGENT", "RUNS", "DONE", "FAILED", "CANCELLED", "COMPLETION", "MEAN STEPS", ...times, ...spent, "PAUSED"],
      ...all.agents.map((one) => runCells(brief(one.agent, 40), one)),
      runCells("(top-level runs)", all),
    ],
    [
      ["MODEL", "CALLS", "FAILED", ...times, ...spent, "VERSIONS"],
      ...all.models.map((one) => [
        brief(one.model, 60),
        one.modelCalls,
        one.failed,
        ...timeCells(one.latencyMs),
        ...spentCells(one),
        brief(one.versions.join(", ")),
      ]),
    ],
    [
      ["TOOL", "CALLS", "OK", "FAILED", "INVALID", "DENIED", "SUCCESS", ...times, "TIMED OUT", "UNKNOWN"],
      ...all.tools.map((one) => [
        brief(one.tool, 40),
        one.calls,
        one.ok,
        one.failed,
        one.invalid,
        one.denied,
        rate(one.successRate),
        ...timeCells(one.durationMs),
        one.timedOut,
        one.unknown,
      ]),
    ],
  ];
  const text = tables.map(table).filter(Boolean);
  if (all.sampled !== undefined)
    text.push(`The counts, tokens and cost of top-level runs are of all ${all.runs}. The rest is of ${all.sampled}.`);
  if (all.unpriced > 0)
    text.push(`The cost leaves out ${all.unpriced} model call(s) whose price or usage is not known.`);
  invocation.terminal.result(all, all.runs === 0 ? "No runs." : text.join("\n\n"));
}

function runCells(name: string, one: RunStats): (string | number)[] {
  const { runs, done, failed, cancelled, completionRate, meanSteps, latencyMs } = one;
  const counts = [runs, done, failed, cancelled, rate(completionRate), meanSteps?.toFixed(1) ?? "-"];
  return [name, ...counts, ...timeCells(latencyMs), ...spentCells(one), one.paused];
}

function timeCells(times: Percentiles): string[] {
  return times ? [times.p50, times.p90, times.p99].map(duration) : ["-", "-", "-"];
}

function spentCells({ inputTokens, outputTokens, costUsd, unpriced, modelCalls }: Spending): (string | number)[] {
  const digits = costUsd > 0 && costUsd < 0.0001 ? 6 : 4;
  return [inputTokens, outputTokens, unpriced === modelCalls && costUsd === 0 ? "-" : `$${costUsd.toFixed(digits)}`];
}

function rate(share: number | null): string {
  // Rounded down, so that one failure among thousands does not show as 100%.
  return share === null ? "-" : percent(Math.floor(share * 1000 + 1e-9) / 1000);
}
