import { nodesIn, type RunNode } from "@agent/contracts";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ApiError, address, get } from "../../api/client.ts";
import { useResource } from "../../api/use-resource.ts";
import { link } from "../../shell/route.ts";
import { revealed } from "../../text/hidden-characters.ts";
import { brief, Prose } from "../../text/prose.tsx";
import { Facts } from "../../ui/facts.tsx";
import { Loaded, More } from "../../ui/states.tsx";
import { isActive } from "../activity.ts";
import { Cost } from "../cost.tsx";
import { compare, type Line, type Pair, sharedStart } from "./compare.ts";

type Origin = NonNullable<RunNode["forkedFrom"]>;

/** How many steps are shown after the first difference, and then at each request for more. */
const pageSize = 20;
/** How many characters are shown on each side of the place where two lines part. */
const context = 400;

export function SourceLink({ origin: { runId, rootRunId, step } }: { origin: Origin }): JSX.Element {
  // A child has no page of its own.
  const href = rootRunId === undefined ? link("runs", runId, { step }) : link("runs", rootRunId);
  return (
    <a href={href}>
      forked at step {step} of {brief(runId)}
    </a>
  );
}

/** A fork beside the run that it came from, step by step, with the first difference marked. */
export function Comparison({ fork, origin }: { fork: RunNode; origin: Origin }): JSX.Element {
  const resource = useResource(
    origin.runId,
    (signal) => loadSource(origin, signal),
    (source) => (source && (isActive(source) || source.status === "paused") ? 3000 : undefined),
  );
  return (
    <>
      <h2>Beside its source</h2>
      <Loaded resource={resource}>
        {(source) =>
          source ? (
            <Sides source={source} fork={fork} from={origin.step} />
          ) : (
            <p class="muted">The source cannot be found. It may have been deleted, or be in another store.</p>
          )
        }
      </Loaded>
    </>
  );
}

async function loadSource({ runId, rootRunId = runId }: Origin, signal: AbortSignal): Promise<RunNode | null> {
  try {
    const tree = await get<RunNode>(address(["runs", rootRunId, "tree"]), signal);
    return [...nodesIn(tree)].filter((node) => node.type === "run").find((run) => run.runId === runId) ?? null;
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return null;
    throw error;
  }
}

function Sides({ source, fork, from }: { source: RunNode; fork: RunNode; from: number }): JSX.Element {
  const [pages, setPages] = useState(1);
  const pairs = compare(source, fork, from);
  const differing = pairs.findIndex(({ first }) => first !== undefined);
  const shown = pairs.slice(0, differing + 1 + pages * pageSize);
  const isPending = pairs.some((pair) => [...pair.source, ...pair.fork].some((line) => line.isPending));
  return (
    <>
      <p aria-live="polite">
        {from > 1 && `The fork kept what came before step ${from}. `}
        {differing >= 0
          ? `They first differ at ${pairs[differing]?.title.toLowerCase()}.`
          : `They do not differ${isPending ? " so far" : ""}.`}
      </p>
      <table class="comparison">
        <thead>
          <tr>
            <th scope="col">Source</th>
            <th scope="col">Fork</th>
          </tr>
        </thead>
        <tbody>
          <tr>
            <td>
              <Setup run={source} from={from} />
            </td>
            <td>
              <Setup run={fork} from={from} source={source} />
            </td>
          </tr>
        </tbody>
        {shown.map((pair) => (
          <PairRows key={pair.title} pair={pair} />
        ))}
      </table>
      <More onClick={shown.length < pairs.length ? () => setPages(pages + 1) : undefined} />
    </>
  );
}

/** What a run was given. With a `source`, whatever differs from that one's is labelled. */
function Setup({ run, from, source }: { run: RunNode; from: number; source?: RunNode }): JSX.Element {
  const before = source && setupOf(source, from);
  const facts = Object.entries(setupOf(run, from)).map(([name, text]) => {
    const isChanged = before?.[name] !== undefined && before[name] !== text;
    return [isChanged ? `${name} (changed)` : name, text && brief(text, 300)];
  });
  const cost = <Cost usd={run.usage.costUsd} isPartial={isActive(run)} />;
  return <Facts facts={{ ...Object.fromEntries(facts), "Cost of the run": cost }} />;
}

function setupOf({ nodes, input }: RunNode, step: number): Record<string, string | undefined> {
  const start = nodes.find((node) => "step" in node && node.step === step)?.first ?? Number.POSITIVE_INFINITY;
  const versions = nodes.filter((node) => node.type === "versions").findLast(({ first }) => first < start);
  return { Model: versions?.models.join(", else "), Prompt: versions && `#${versions.prompt}`, Input: input };
}

function PairRows({ pair: { title, source, fork, first } }: { pair: Pair }): JSX.Element {
  const cell = (lines: Line[], others: Line[]): JSX.Element => (
    <td>
      {lines.map(({ label, text }, at) => (
        <div key={at}>
          <span class="muted small">{brief(label)}</span>
          {at === first ? (
            <Parting text={text} other={others[at]?.label === label ? others[at].text : ""} />
          ) : (
            <Prose text={text} foldAt={context} />
          )}
        </div>
      ))}
      {lines.length === 0 && <span class="muted">Nothing</span>}
    </td>
  );
  return (
    <tbody class={first === undefined ? undefined : "differs"}>
      <tr>
        <th scope="rowgroup" colSpan={2}>
          {title} {first !== undefined && <span class="status wait">First difference</span>}
        </th>
      </tr>
      <tr>
        {cell(source, fork)}
        {cell(fork, source)}
      </tr>
    </tbody>
  );
}

/** A text around the place where it parts from the other, marked from there on. */
function Parting({ text, other }: { text: string; other: string }): JSX.Element {
  const at = sharedStart(text, other);
  const [start, end] = [Math.max(0, at - context), at + context];
  return (
    <div class="prose" dir="auto">
      {start > 0 && "…"}
      {revealed(text.slice(start, at))}
      {at < text.length && <mark>{revealed(text.slice(at, end))}</mark>}
      {end < text.length && "…"}
    </div>
  );
}
