import type { RunStatus, Stats } from "@agent/contracts";
import type { JSX } from "preact";
import { Cost } from "../runs/cost.tsx";
import { link, type Route } from "../shell/route.ts";
import { useStudio } from "../shell/studio.ts";
import { amount, counted, duration, percent, roundCost } from "../text/format.ts";
import { Facts } from "../ui/facts.tsx";
import { allOrOneOf, ChoiceFilter, ScopeFilter, TextFilter } from "../ui/filters.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Breakdown, spent } from "./breakdown.tsx";
import { Chart, type Series } from "./chart.tsx";
import { useStats } from "./use-stats.ts";

const hour = 3_600_000;
const day = { value: "", label: "Last 24 hours", withinMs: 24 * hour, periods: 24 };
const ranges = [
  { value: "1h", label: "Last hour", withinMs: hour, periods: 30 },
  day,
  { value: "7d", label: "Last 7 days", withinMs: 7 * 24 * hour, periods: 28 },
  { value: "30d", label: "Last 30 days", withinMs: 30 * 24 * hour, periods: 30 },
];

const costSeries: Series[] = [{ name: "spent", tone: "main", of: spent }];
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
  const { agent, scope, user } = route.query;
  const range = ranges.find(({ value }) => value === route.query.range) ?? day;
  const resource = useStats({ withinMs: range.withinMs, periods: range.periods, agent, scope, user });
  // An agent that is only handed to, or that has been removed from the config, has runs but is not served.
  const served = useStudio().agents.map(({ name }) => name);
  const agents = new Set([...served, ...(resource.value?.agents ?? []).map((one) => one.agent)]);
  // An address may name a period that is not offered. The filter then shows the one that is used.
  const withRange = { ...route, query: { ...route.query, range: range.value } };
  return (
    <div class="page">
      <PageHead title="Stats" about="Of the runs that started in the period.">
        <ChoiceFilter route={withRange} name="range" label="Period" options={ranges} />
        <ChoiceFilter route={route} name="agent" label="Agent" options={allOrOneOf([...agents])} />
        <ScopeFilter route={route} />
        <TextFilter route={route} name="user" label="User" />
        <button type="button" onClick={resource.reload}>
          Refresh
        </button>
      </PageHead>
      <Loaded resource={resource}>
        {(stats) =>
          stats.runs === 0 ? (
            <NoRuns route={route} />
          ) : (
            <Figures route={route} stats={stats} isRefining={resource.isRefining} />
          )
        }
      </Loaded>
    </div>
  );
}

function NoRuns({ route: { query } }: { route: Route }): JSX.Element {
  const isFiltered = query.agent || query.scope || query.user;
  return (
    <Empty icon="stats" title={`No runs in this period${isFiltered ? " match these filters" : ""}`}>
      {query.agent && <p>The runs in which an agent was only a sub-agent are not counted for this filter.</p>}
      <p>
        Choose a longer period, or{" "}
        {isFiltered ? (
          <a href={link("stats", undefined, { range: query.range })}>clear the filters</a>
        ) : (
          <a href={link("chat")}>send an agent a message</a>
        )}
        .
      </p>
    </Empty>
  );
}

function Figures({ route, stats, isRefining }: { route: Route; stats: Stats; isRefining: boolean }): JSX.Element {
  const { periods, latencyMs, unpriced, sampled, damaged } = stats;
  const { agent, scope, user } = route.query;
  /** A count, as a link to the very runs that it counts. */
  const listed = (count: number, status?: RunStatus): JSX.Element | number => {
    const href = link("runs", undefined, { status, agent, scope, user, since: periods[0]?.from });
    return count > 0 ? <a href={href}>{amount(count)}</a> : 0;
  };
  return (
    <>
      {stats.isPartial && (
        <p class="notice wait">
          Only the newest {counted(stats.runs, "run")} are counted, so earlier periods look emptier than they were.
          Choose a shorter period, or one agent.
        </p>
      )}
      {damaged && (
        <div class="notice wait">
          <p>
            The figures leave out {counted(damaged.length, "damaged session")}. <code>belay verify</code> says more.
          </p>
        </div>
      )}
      <div class="totals">
        <Facts
          look="tiles"
          facts={{
            Runs: listed(stats.runs),
            Completed: percent(stats.completionRate),
            Paused: listed(stats.paused, "paused"),
            Failed: listed(stats.failed, "failed"),
            Cancelled: listed(stats.cancelled, "cancelled"),
            "Median latency": latencyMs ? duration(latencyMs.p50) : "–",
            Tokens: amount(stats.inputTokens + stats.outputTokens),
            Cost: <Cost usd={spent(stats) ?? null} />,
          }}
        />
      </div>
      {sampled !== undefined && (
        <p class="muted small" role="status">
          Runs, tokens and cost count all {stats.runs.toLocaleString("en-US")} runs. Latency and the tables are of a
          random sample of {amount(sampled)}.{isRefining && " Reading more…"}
        </p>
      )}
      <div class="charts">
        <Chart title="Cost" periods={periods} series={costSeries} format={roundCost} />
        <Chart title="Tokens" periods={periods} series={tokenSeries} format={amount} />
        <Chart title="Latency" periods={periods} series={latencySeries} format={duration} isNested />
        <Chart title="Failures" periods={periods} series={failureSeries} format={amount} />
      </div>
      <p class="muted small">
        Completed is the share of all runs that are done. Latency is time at work, without pauses.
        {unpriced > 0 && ` The cost leaves out ${counted(unpriced, "model call")} whose price or usage is not known.`}
      </p>
      <Breakdown route={route} stats={stats} />
    </>
  );
}
