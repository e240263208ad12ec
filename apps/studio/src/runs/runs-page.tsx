import type { RunInfo, RunStatus } from "@agent/contracts";
import type { JSX } from "preact";
import { useList } from "../api/use-list.ts";
import { link, type Route } from "../shell/route.ts";
import { amount } from "../text/format.ts";
import { brief } from "../text/prose.tsx";
import { AgentFilter, allOrOneOf, ChoiceFilter, ScopeFilter, TextFilter } from "../ui/filters.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { Empty, Loaded, More } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { isActive } from "./activity.ts";
import { Cost } from "./cost.tsx";
import { EraseButton } from "./erase-dialog.tsx";
import { savedPlace, useListPlace } from "./list-place.ts";
import { RunStatus as Badge } from "./run-status.tsx";
import { TimeFilter } from "./time-filter.tsx";

const statuses: RunStatus[] = ["queued", "running", "paused", "done", "failed", "cancelled"];

const columns: Column<RunInfo>[] = [
  {
    name: "Input",
    cell: (run) => (
      <>
        <a class="run-title" dir="auto" href={link("runs", run.runId)}>
          {brief(run.title) || brief(run.runId)}
        </a>
        {run.status === "failed" && <p class="muted small">{brief(run.error.message, 110)}</p>}
      </>
    ),
  },
  { name: "Status", cell: (run) => <Badge run={run} /> },
  { name: "Agent", cell: ({ agent }) => agent },
  { name: "Tool calls", isNumber: true, cell: ({ usage }) => amount(usage.toolCalls) },
  { name: "Tokens", isNumber: true, cell: ({ usage }) => amount(usage.inputTokens + usage.outputTokens) },
  { name: "Cost", isNumber: true, cell: (run) => <Cost usd={run.usage.costUsd} isPartial={isActive(run)} /> },
  { name: "Started", isNumber: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
];

export function RunsPage({ route }: { route: Route }): JSX.Element {
  const { text, since, until, status, agent, session, scope, user } = route.query;
  const filters = { text: text?.trim(), since, until, status, agent, session, scope, user };
  const list = useList<RunInfo>("runs", filters, { size: 50, pollMs: 5000, firstPages: savedPlace()?.pages });
  const page = useListPlace(list);
  const nothing = Object.values(filters).some(Boolean) ? (
    <Empty icon="runs" title={`No ${list.showMore ? "recent " : ""}run matches these filters`}>
      <a href={link("runs")}>Clear the filters</a>
    </Empty>
  ) : (
    <Empty icon="runs" title="No runs yet">
      <p>
        <a href={link("chat")}>Send an agent a message</a>, or start a run with <code>belay run</code> or{" "}
        <code>POST /v1/runs</code>.
      </p>
    </Empty>
  );
  return (
    <div class="page run-list" ref={page}>
      <PageHead title="Runs" about="Newest first.">
        <TextFilter route={route} name="text" label="Search" hint="Words in the input or the answer" />
        <TimeFilter route={route} name="since" label="From" />
        <TimeFilter route={route} name="until" label="To" />
        <ChoiceFilter route={route} name="status" label="Status" options={allOrOneOf(statuses)} />
        <AgentFilter route={route} />
        <TextFilter route={route} name="session" label="Session" />
        <ScopeFilter route={route} />
        <TextFilter route={route} name="user" label="User" />
        <EraseButton scope={scope} user={user} onErased={list.reload} />
      </PageHead>
      <Loaded resource={list} empty={nothing}>
        {(runs) => <Table label="Runs" columns={columns} rows={runs} keyOf={({ runId }) => runId} />}
      </Loaded>
      <More onClick={list.showMore} />
    </div>
  );
}
