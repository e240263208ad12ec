import { type Stats, type Store, yieldIfDue } from "@agent/contracts";
import { mapInSlices } from "../../core/slices.ts";
import { iso } from "../../core/time.ts";
import { type OnDamage, unlessDamaged } from "../../journal/damage.ts";
import { type ChosenRun, chooseRuns, type RunChoice, spansOf } from "./choose-runs.ts";
import { type Fact, readFacts } from "./read-facts.ts";
import { ModelTotals, RunTotals, ToolTotals, TotalsBy } from "./totals.ts";

/** `periods` is the number of equal parts into which the time since `since` is divided. */
export type StatsQuery = RunChoice & { periods?: number };

/**
 * Totals and percentiles for the runs that match. Imported runs are left out. So are the steps of flows, which are not
 * tool calls, and whatever is damaged.
 */
export async function statsOf(
  store: Store,
  { periods: count = 0, ...choice }: StatsQuery,
  now: number,
  report: OnDamage,
): Promise<Stats> {
  const { since = 0 } = choice;
  const periodMs = (now - since) / count;
  const overall = new RunTotals();
  const periods = Array.from({ length: count }, () => new RunTotals());
  const [agents, models, tools] = [new TotalsBy(RunTotals), new TotalsBy(ModelTotals), new TotalsBy(ToolTotals)];
  const totalsWith = ({ at }: ChosenRun): RunTotals[] => {
    const period = periods[Math.min(count - 1, Math.floor((at - since) / periodMs))];
    return period ? [overall, period] : [overall];
  };
  const add = (fact: Fact): void => {
    if (fact.type === "call") {
      tools.of(fact.tool).add(fact);
      return;
    }
    if (fact.type === "model") models.of(fact.model).add(fact);
    for (const agent of fact.agents) agents.of(agent).add(fact);
    if (fact.type !== "run" || !fact.isChild) for (const totals of totalsWith(fact.root)) totals.add(fact);
  };
  const damaged = new Set<string>();
  const onDamage: OnDamage = (session, error) => {
    damaged.add(session);
    report(session, error);
  };

  const { toRead, isPartial } = await chooseRuns(store, choice, onDamage, (run) => {
    for (const totals of totalsWith(run)) totals.addRow(run.status, run.usage);
  });
  const unread = overall.runs;
  for (const span of await spansOf(toRead, { isSample: unread > 0 })) {
    await yieldIfDue();
    await mapInSlices((await unlessDamaged(span.session, onDamage, () => readFacts(store, span))) ?? [], add);
  }

  return {
    ...overall.result(),
    isPartial,
    ...(unread > 0 && { sampled: overall.runs - unread }),
    ...(damaged.size > 0 && { damaged: [...damaged] }),
    periods: await mapInSlices(periods.entries(), ([at, one]) => ({
      from: iso(since + at * periodMs),
      ...one.result(),
    })),
    agents: await mapInSlices(agents.sorted(), ([agent, one]) => ({ agent, ...one.result() })),
    models: await mapInSlices(models.sorted(), ([model, one]) => ({ model, ...one.result() })),
    tools: await mapInSlices(tools.sorted(), ([tool, one]) => ({ tool, ...one.result() })),
  };
}
