import type { Stats } from "@agent/contracts";
import type { JSX } from "preact";
import { address, get } from "../api/client.ts";
import { useResource } from "../api/use-resource.ts";
import { link, type Route } from "../shell/route.ts";
import { amount, counted, duration, percent, roundCost } from "../text/format.ts";
import { Facts } from "../ui/facts.tsx";
import { AgentFilter, ChoiceFilter, ScopeFilter, TextFilter } from "../ui/filters.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Breakdown, spent } from "./breakdown.tsx";
import { Chart, type Series } from "./chart.tsx";

const hour = 3_600_000;
const day = { value: "", label: "Last 24 hours", withinMs: 24 * hour, periods: 24 };
const ranges = [
  { value: "1h", label: "Last hour", withinMs: hour, periods: 30 },
  day,
  { value: "7d", label: "Last 7 days", withinMs: 7 * 24 * hour, periods: 28 },
  { value: "30d", label: "Last 30 days", withinMs: 30 * 24 * hour, periods: 30 },
];

const costSeries: Series[] = [
  { name: "spent", tone: "main", of: ({ unpriced, costUsd }) => (unpriced > 0 && costUsd === 0 ? undefined : costUsd) },
];
const tokenSeries: Series[] = [
  { name: "in", tone: "main", of: ({ inputTokens }) => inputTokens },
  { name: "out", tone: "second", of: ({ outputTokens }) => outputTokens },
];
const latencySeries: Series[] = [
  { name: "median", tone: "main", of: ({ latencyMs }) => latencyMs?.p50 },
  { name: "p90", tone: "second", of: ({ latencyMs }) => latencyMs?.p90 },
  { name: "p99", tone: "faint", of: ({ latencyMs }) => latencyMs?.p99 },
];
const failureSeries: Series[] = [
  { name: "failed", tone: "bad", of: ({ failed }) => failed },
  { name: "other runs", tone: "faint", of: ({ runs, failed }) => runs - failed },
];

export function StatsPage({ route }: { route: Route }): JSX.Element {
  const { agent, scope, user, range } = route.query;
  const { withinMs, periods } = ranges.find(({ value }) => value === range) ?? day;
  const url = address(["stats"], { withinMs, periods, agent, scope, user });
  // Not polled: the server reads the journal of every run that it counts.
  const resource = useResource(url, (signal) => get<Stats>(url, signal));
  return (
    <div class="page">
      <PageHead title="Stats" about="Read from the runs' journals.">
        <ChoiceFilter route={route} name="range" label="Period" options={ranges} />
        <AgentFilter route={route} />
        <ScopeFilter route={route} />
        <TextFilter route={route} name="user" label="User" />
        <button type="button" onClick={resource.reload}>
          Refresh
        </button>
      </PageHead>
      <Loaded resource={resource}>
        {(stats) =>
          stats.runs === 0 ? (
            <Empty icon="stats" title="No runs in this period">
              <p>
                Choose a longer period, or <a href={link("chat")}>send an agent a message</a>.
              </p>
            </Empty>
          ) : (
            <Figures stats={stats} failedRuns={link("runs", undefined, { status: "failed", agent, scope, user })} />
          )
        }
      </Loaded>
    </div>
  );
}

function Figures({ stats, failedRuns }: { stats: Stats; failedRuns: string }): JSX.Element {
  const { periods, latencyMs, unpriced } = stats;
  return (
    <>
      {stats.isPartial && (
        <p class="notice wait">
          Only the newest {counted(stats.runs, "run")} are counted, so earlier periods look emptier than they were.
          Choose a shorter period, or one agent.
        </p>
      )}
      <Facts
        look="tiles"
        facts={{
          Runs: amount(stats.runs),
          Completed: percent(stats.completionRate),
          Failed: stats.failed > 0 ? <a href={failedRuns}>{amount(stats.failed)}</a> : 0,
          "Median latency": latencyMs ? duration(latencyMs.p50) : "–",
          Tokens: amount(stats.inputTokens + stats.outputTokens),
          Cost: spent(stats),
        }}
      />
      <div class="charts">
        <Chart title="Cost" periods={periods} series={costSeries} format={roundCost} />
        <Chart title="Tokens" periods={periods} series={tokenSeries} format={amount} />
        <Chart title="Latency" periods={periods} series={latencySeries} format={duration} isNested />
        <Chart title="Failures" periods={periods} series={failureSeries} format={amount} />
      </div>
      <p class="muted small">
        Latency is time at work, without pauses.
        {unpriced > 0 && ` The cost leaves out ${counted(unpriced, "model call")} whose price or usage is not known.`}
      </p>
      <Breakdown stats={stats} />
    </>
  );
}
