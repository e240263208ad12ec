import { nodesIn, type RunInfo, type RunNode } from "@agent/contracts";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { address, get } from "../api/client.ts";
import { useResource } from "../api/use-resource.ts";
import { InterruptCards } from "../inbox/interrupt-cards.tsx";
import { link, setParameter, useRoute } from "../shell/route.ts";
import { useCan } from "../shell/studio.ts";
import { amount, duration } from "../text/format.ts";
import { brief } from "../text/prose.tsx";
import { Facts } from "../ui/facts.tsx";
import { Icon } from "../ui/icon.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { Loaded } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { rowsOf, stepParameter, stepsOf } from "../waterfall/rows.ts";
import { Waterfall } from "../waterfall/waterfall.tsx";
import { isActive } from "./activity.ts";
import { Cost, CostNote } from "./cost.tsx";
import { Comparison, SourceLink } from "./fork/comparison.tsx";
import { ForkDialog, type ForkPoint } from "./fork/fork-dialog.tsx";
import { NodeDetail } from "./node-detail.tsx";
import { CancelButton } from "./run-buttons.tsx";
import { RunNotices } from "./run-notices.tsx";
import { RunStatus } from "./run-status.tsx";

type Explained = { run: RunInfo; tree: RunNode };

export function RunPage({ runId }: { runId: string }): JSX.Element {
  const load = async (signal: AbortSignal): Promise<Explained> => {
    // The status is loaded before the tree. The status decides whether to poll again, so the tree must never be the
    // older of the two.
    const run = await get<RunInfo>(address(["runs", runId]), signal);
    return { run, tree: await get<RunNode>(address(["runs", runId, "tree"]), signal) };
  };
  const resource = useResource(runId, load, pollMs);
  return (
    <div class="page wide">
      {!resource.value && <PageHead title="Run" about={<a href={link("runs")}>All runs</a>} />}
      <Loaded resource={resource}>{(explained) => <RunView {...explained} />}</Loaded>
    </div>
  );
}

function pollMs({ run }: Explained): number | undefined {
  if (run.imported) return undefined;
  if (isActive(run)) return 1000;
  return run.status === "paused" || run.status === "failed" || run.interrupts.length > 0 ? 3000 : undefined;
}

function RunView({ run, tree }: Explained): JSX.Element {
  const { runId, session, scope, user, imported } = run;
  const { usage, forkedFrom } = tree;
  const canFork = useCan("run");
  // Only an admin may fork a child run, since its agent may be one that the server does not offer.
  const canForkChild = useCan("admin");
  const route = useRoute();
  const [fork, setFork] = useState<ForkPoint>();
  const detail = useRef<HTMLElement>(null);
  const comparison = useRef<HTMLElement>(null);
  const rows = rowsOf(tree);
  const row = rows.find(({ key }) => stepParameter(key) === route.query.step) ?? rows[0];
  const [firstStep] = stepsOf(tree);
  const open = [...nodesIn(tree)].flatMap((node) =>
    node.type === "interrupt" && !node.answer && !node.closed && !imported ? node.interrupt : [],
  );
  const about = (
    <>
      <RunStatus run={run} />
      <span>{run.agent}</span>
      <Time at={run.createdAt} />
      <code>{brief(runId)}</code>
      {scope && <span>scope {brief(scope)}</span>}
      {user && <a href={link("runs", undefined, { scope, user })}>user {brief(user)}</a>}
      {imported && <span>imported</span>}
      <a href={link("chat", session)}>Conversation</a>
      {forkedFrom && <SourceLink origin={forkedFrom} />}
    </>
  );
  return (
    <>
      <PageHead title={brief(run.title || tree.input, 120) || "Run"} about={about}>
        <CancelButton run={run} />
        {forkedFrom && (
          <button type="button" onClick={() => comparison.current?.focus()}>
            Compare
          </button>
        )}
        {canFork && firstStep !== undefined && (
          <button
            type="button"
            onClick={() => setFork({ run: tree, step: (row?.run === tree && row.step) || firstStep })}
          >
            <Icon name="fork" />
            Fork…
          </button>
        )}
      </PageHead>
      <InterruptCards open={open} />
      <RunNotices run={run} tree={tree} />
      <Facts
        look="tiles"
        facts={{
          "Time at work": duration(tree.activeMs),
          "Model calls": amount(usage.modelCalls),
          "Tool calls": amount(usage.toolCalls),
          "Tokens in": amount(usage.inputTokens),
          "Tokens out": amount(usage.outputTokens),
          Cost: <Cost usd={usage.costUsd} isPartial={isActive(run)} />,
        }}
      />
      <CostNote tree={tree} />
      <div class="explanation">
        <Waterfall
          rows={rows}
          chosen={row?.key}
          onChoose={(key) => setParameter(route, "step", stepParameter(key))}
          onOpen={() => detail.current?.scrollIntoView({ block: "nearest" })}
        />
        <section ref={detail} class="card detail stack" aria-label="Details">
          {row && (
            <NodeDetail
              key={row.key}
              row={row}
              rootId={runId}
              onFork={(row.run === tree ? canFork : canForkChild) ? setFork : undefined}
            />
          )}
        </section>
      </div>
      {forkedFrom && (
        <section ref={comparison} class="card stack" tabIndex={-1} aria-label="The fork beside its source">
          <Comparison fork={tree} origin={forkedFrom} />
        </section>
      )}
      {fork && <ForkDialog rootId={runId} from={fork} onClose={() => setFork(undefined)} />}
    </>
  );
}
