import type { Percentiles, Spending, Stats } from "@agent/contracts";
import type { JSX } from "preact";
import { amount, cost, duration, percent } from "../text/format.ts";
import { brief } from "../text/prose.tsx";
import { type Column, Table } from "../ui/table.tsx";

/** The cost as text. It is a dash, and not zero, if no call had a price. */
export function spent({ costUsd, unpriced, modelCalls }: Spending): string {
  return cost(modelCalls > 0 && unpriced === modelCalls ? null : costUsd);
}

function numbers<Row>(cells: Record<string, (row: Row) => string>): Column<Row>[] {
  return Object.entries(cells).map(([name, cell]) => ({ name, cell, isNumber: true }));
}

function times<Row>(of: (row: Row) => Percentiles): Record<string, (row: Row) => string> {
  const at = (rank: "p50" | "p90") => (row: Row) => {
    const ms = of(row)?.[rank];
    return ms === undefined ? "–" : duration(ms);
  };
  return { Median: at("p50"), p90: at("p90") };
}

const spending = { Tokens: (row: Spending) => amount(row.inputTokens + row.outputTokens), Cost: spent };

const agentColumns: Column<Stats["agents"][number]>[] = [
  { name: "Agent", cell: ({ agent }) => brief(agent) },
  ...numbers<Stats["agents"][number]>({
    Runs: ({ runs }) => amount(runs),
    Failed: ({ failed }) => amount(failed),
    Completed: ({ completionRate }) => percent(completionRate),
    ...times<Stats["agents"][number]>(({ latencyMs }) => latencyMs),
    ...spending,
  }),
];

const modelColumns: Column<Stats["models"][number]>[] = [
  {
    name: "Model",
    cell: ({ model, versions }) => brief(versions.length > 0 ? `${model} (${versions.join(", ")})` : model),
  },
  ...numbers<Stats["models"][number]>({
    Calls: ({ modelCalls }) => amount(modelCalls),
    Failed: ({ failed }) => amount(failed),
    ...times<Stats["models"][number]>(({ latencyMs }) => latencyMs),
    ...spending,
  }),
];

const toolColumns: Column<Stats["tools"][number]>[] = [
  { name: "Tool", cell: ({ tool }) => brief(tool) },
  ...numbers<Stats["tools"][number]>({
    Calls: ({ calls }) => amount(calls),
    Failed: ({ failed }) => amount(failed),
    Invalid: ({ invalid }) => amount(invalid),
    Denied: ({ denied }) => amount(denied),
    Succeeded: ({ successRate }) => percent(successRate),
    ...times<Stats["tools"][number]>(({ durationMs }) => durationMs),
  }),
];

export function Breakdown({ stats: { agents, models, tools } }: { stats: Stats }): JSX.Element {
  return (
    <>
      <h2>By agent, sub-agents included</h2>
      <Table label="By agent" columns={agentColumns} rows={agents} keyOf={({ agent }) => agent} />
      {models.length > 0 && <h2>By model</h2>}
      {models.length > 0 && (
        <Table label="By model" columns={modelColumns} rows={models} keyOf={({ model }) => model} />
      )}
      {tools.length > 0 && <h2>By tool</h2>}
      {tools.length > 0 && <Table label="By tool" columns={toolColumns} rows={tools} keyOf={({ tool }) => tool} />}
    </>
  );
}
