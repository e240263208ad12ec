import type { CallNode, ModelNode, RunNode } from "@agent/contracts";
import type { JSX } from "preact";
import { endingText } from "../inbox/answer-text.ts";
import { InterruptBody } from "../inbox/interrupt-body.tsx";
import { amount, duration } from "../text/format.ts";
import { JsonView } from "../text/json-view.tsx";
import { brief, Prose } from "../text/prose.tsx";
import { Facts } from "../ui/facts.tsx";
import { Icon } from "../ui/icon.tsx";
import { Status } from "../ui/status.tsx";
import { callStatus, nameOf, wasStopped } from "../waterfall/labels.ts";
import type { Row } from "../waterfall/rows.ts";
import { isActive } from "./activity.ts";
import { Cost } from "./cost.tsx";
import type { ForkPoint } from "./fork/fork-dialog.tsx";
import { RequestView } from "./request-view.tsx";

/** All that is known of one row of the waterfall. */
export function NodeDetail(props: { row: Row; rootId: string; onFork?(from: ForkPoint): void }): JSX.Element {
  const { row, rootId, onFork } = props;
  const { node, run, step } = row;
  const hasRequest = node.type === "step" || node.type === "model";
  return (
    <>
      <div class="detail-head">
        <Icon name={node.type} />
        <h2>
          {brief(nameOf(node))} {node.type !== "run" && <span class="muted">in {run.agent}</span>}
        </h2>
        {onFork && step !== undefined && (
          <button type="button" onClick={() => onFork({ run, step })}>
            <Icon name="fork" />
            Fork here…
          </button>
        )}
      </div>
      <Body row={row} />
      {hasRequest && step !== undefined && (
        <RequestView rootId={rootId} child={run.runId === rootId ? undefined : run.runId} step={step} />
      )}
    </>
  );
}

function Body({ row: { node, run } }: { row: Row }): JSX.Element | null {
  switch (node.type) {
    case "run":
      return <RunBody run={node} />;
    case "step": {
      const attempt = node.nodes.findLast((inner) => inner.type === "model");
      return attempt ? <ModelBody attempt={attempt} /> : null;
    }
    case "model":
      return <ModelBody attempt={node} />;
    case "call":
      return <CallBody call={node} run={run} />;
    case "interrupt":
      return (
        <>
          <InterruptBody interrupt={node.interrupt} />
          <Part name="Outcome" text={endingText(node) ?? "It is still open."} />
        </>
      );
    case "compaction":
      return (
        <>
          <Facts
            facts={{
              Method: node.method,
              "Tokens before": amount(node.tokensBefore),
              "Tokens after": amount(node.tokensAfter),
            }}
          />
          <Part name="Summary" text={node.summary} />
        </>
      );
    case "note":
      return <Prose text={node.text} />;
  }
}

function RunBody({ run }: { run: RunNode }): JSX.Element {
  const { status, runId, steps, activeMs, usage, input, output, error, nodes } = run;
  return (
    <>
      <Facts
        facts={{
          Status: <Status status={status} />,
          Steps: steps,
          "Time at work": duration(activeMs),
          Cost: <Cost usd={usage.costUsd} isPartial={isActive(run)} />,
          Id: <code>{brief(runId)}</code>,
        }}
      />
      <Part name="Input" text={input} />
      {typeof output === "string" && <Part name="Output" text={output} />}
      {typeof output !== "string" &&
        output !== undefined && [<h3 key="name">Output</h3>, <JsonView key="value" value={output} />]}
      <Part name="Error" text={error?.message} />
      {nodes
        .filter((node) => node.type === "versions")
        .map(({ first, agent, models, prompt, tools, belay }) => (
          <div key={first} class="stack">
            <h3>What {agent} ran on</h3>
            <Facts
              facts={{
                Model: models.join(", else "),
                Prompt: <code>#{prompt}</code>,
                Belay: belay,
              }}
            />
            {tools.length > 0 && (
              <ul class="chips" aria-label="Its tools">
                {tools.map(({ name, version, hash }) => (
                  <li key={name}>
                    <code>{name}</code> {version !== name && version} #{hash}
                  </li>
                ))}
              </ul>
            )}
          </div>
        ))}
    </>
  );
}

function ModelBody({ attempt }: { attempt: ModelNode }): JSX.Element {
  const { model, modelVersion, versionBefore, usage, error, fallback } = attempt;
  const tokens = (count: number | undefined): string | undefined => (count ? amount(count) : undefined);
  return (
    <>
      <Facts
        facts={{
          Model: model,
          Version: modelVersion && brief(modelVersion),
          Attempt: attempt.attempt > 1 && attempt.attempt,
          Time: attempt.unsent ? "not sent" : usage ? duration(usage.durationMs) : "no reply yet",
          "Tokens in": tokens(usage?.inputTokens),
          Cached: tokens(usage?.cachedInputTokens),
          "Tokens out": tokens(usage?.outputTokens),
          Cost: usage && <Cost usd={usage.costUsd ?? null} />,
        }}
      />
      {versionBefore && <p class="notice wait">The model's version has changed. It was {brief(versionBefore)}.</p>}
      {attempt.finish === "length" && <p class="notice wait">The reply was cut off at the output limit.</p>}
      {wasStopped(attempt) ? (
        <p class="muted">The request was stopped before its reply was complete.</p>
      ) : (
        <Part name="Error" text={error && `${error.message}${fallback ? ` Falling back to ${fallback}.` : ""}`} />
      )}
      <Part name="Why it was asked again" text={attempt.problem} />
      <Part name="Reasoning" text={attempt.reasoning} />
      <Part name="Reply" text={attempt.text} />
    </>
  );
}

function CallBody({ call, run }: { call: CallNode; run: RunNode }): JSX.Element {
  const { attempts, durationMs, input, output, artifact } = call;
  const status = callStatus(call, run);
  return (
    <>
      <Facts
        facts={{
          Status: <Status status={status} />,
          Attempts: attempts > 1 && attempts,
          Time: attempts > 0 && durationMs !== undefined && duration(durationMs),
          "Whole result": artifact && <code>{artifact}</code>,
        }}
      />
      {status === "outcome unknown" && (
        <p class="notice wait">This call started and gave no clear result, so it may or may not have taken effect.</p>
      )}
      {status === "cancelled" && attempts === 0 && <p class="muted">The run was cancelled before this call ran.</p>}
      <h3>Arguments</h3>
      <JsonView value={input} />
      <Part name="Result" text={output} isCode />
    </>
  );
}

function Part({ name, text, isCode }: { name: string; text?: string; isCode?: boolean }): JSX.Element | null {
  if (!text?.trim()) return null;
  return (
    <>
      <h3>{name}</h3>
      <Prose text={text} isCode={isCode} foldAt={1500} />
    </>
  );
}
