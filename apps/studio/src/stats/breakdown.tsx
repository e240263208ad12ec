import type { Percentiles, Spending, Stats } from "@agent/contracts";
import type { JSX } from "preact";
import { Cost } from "../runs/cost.tsx";
import { type Route, setParameter } from "../shell/route.ts";
import { amount, duration, percent } from "../text/format.ts";
import { brief } from "../text/prose.tsx";
import { type Column, Table } from "../ui/table.tsx";

/** The cost in dollars. It is unknown, and not zero, if no call had a price. */
export function spent({ costUsd, unpriced, modelCalls }: Spending): number | undefined {
  return modelCalls > 0 && unpriced === modelCalls && costUsd === 0 ? undefined : costUsd;
}

function names<Row>(name: string, of: (row: Row) => string): Column<Row> {
  return { name, sortValue: of, cell: (row) => brief(of(row)) };
}

function numbers<Row>(
  name: string,
  of: (row: Row) => number | null | undefined,
  format: (value: number) => string = amount,
): Column<Row> {
  const cell = (row: Row): string => {
    const value = of(row);
    return typeof value === "number" ? format(value) : "–";
  };
  return { name, isNumber: true, sortValue: of, cell };
}

function times<Row>(of: (row: Row) => Percentiles): Column<Row>[] {
  return [numbers("Median", (row) => of(row)?.p50, duration), numbers("p90", (row) => of(row)?.p90, duration)];
}

const spending: Column<Spending>[] = [
  numbers("Tokens", (row) => row.inputTokens + row.outputTokens),
  { name: "Cost", isNumber: true, sortValue: spent, cell: (row) => <Cost usd={spent(row) ?? null} /> },
];

type Agent = Stats["agents"][number];
const agentColumns: Column<Agent>[] = [
  names("Agent", ({ agent }) => agent),
  numbers("Runs", ({ runs }) => runs),
  numbers("Paused", ({ paused }) => paused),
  numbers("Failed", ({ failed }) => failed),
  numbers("Completed", ({ completionRate }) => completionRate, percent),
  ...times<Agent>(({ latencyMs }) => latencyMs),
  ...spending,
];

type Model = Stats["models"][number];
const modelColumns: Column<Model>[] = [
  names("Model", ({ model, versions }) => (versions.length > 0 ? `${model} (${versions.join(", ")})` : model)),
  numbers("Calls", ({ modelCalls }) => modelCalls),
  numbers("Failed", ({ failed }) => failed),
  ...times<Model>(({ latencyMs }) => latencyMs),
  ...spending,
];

type Tool = Stats["tools"][number];
const toolColumns: Column<Tool>[] = [
  names("Tool", ({ tool }) => tool),
  numbers("Calls", ({ calls }) => calls),
  numbers("Failed", ({ failed }) => failed),
  numbers("Timed out", ({ timedOut }) => timedOut),
  numbers("Unknown", ({ unknown }) => unknown),
  numbers("Invalid", ({ invalid }) => invalid),
  numbers("Denied", ({ denied }) => denied),
  numbers("Succeeded", ({ successRate }) => successRate, percent),
  ...times<Tool>(({ durationMs }) => durationMs),
];

export function Breakdown({ route, stats }: { route: Route; stats: Stats }): JSX.Element {
  const sample = stats.sampled === undefined ? "" : `Of a sample of ${amount(stats.sampled)} runs. `;
  return (
    <>
      <Totals route={route} by="agent" columns={agentColumns} rows={stats.agents}>
        {`${sample}Sub-agents are included. A run that was handed over counts for each agent that had it.`}
      </Totals>
      <Totals route={route} by="model" columns={modelColumns} rows={stats.models}>
        {`${sample}Each attempt is a call.`}
      </Totals>
      <Totals route={route} by="tool" columns={toolColumns} rows={stats.tools}>
        {`${sample}Succeeded is the share of the calls that ran. One that timed out has not, even if it took effect.`}
      </Totals>
    </>
  );
}

type TotalsProps<By, Row> = { route: Route; by: By; columns: Column<Row>[]; rows: Row[]; children: string };

/** One table, whose order is kept in the address. `children` says how to read it. */
function Totals<By extends string, Row extends Record<By, string>>(props: TotalsProps<By, Row>): JSX.Element | null {
  const { route, by, columns, rows, children } = props;
  if (rows.length === 0) return null;
  const parameter = `${by}Order`;
  const order = route.query[parameter] ?? columns[0]?.name ?? "";
  return (
    <div class="stack">
      <h2>By {by}</h2>
      <p class="muted small">{children}</p>
      <Table
        label={`By ${by}`}
        columns={columns}
        rows={rows}
        keyOf={(row) => row[by]}
        sorting={{ order, onOrder: (next) => setParameter(route, parameter, next) }}
      />
    </div>
  );
}
