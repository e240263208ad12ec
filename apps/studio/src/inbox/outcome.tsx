import type { CloseReason, InterruptInfo, RunAction } from "@agent/contracts";
import type { JSX } from "preact";
import { JsonView } from "../text/json-view.tsx";
import { brief, Prose } from "../text/prose.tsx";
import { Status } from "../ui/status.tsx";
import { answerDetail, endingTitle } from "./answer-text.ts";
import { Moment } from "./moment.tsx";

const meanings: Record<RunAction["status"], string> = {
  pending: "The call has no result yet.",
  done: "The call worked.",
  failed: "The call failed.",
  denied: "The call did not run.",
  unknown: "It is not known whether the call took effect.",
  undone: "The call has been undone.",
};

/** A call that did not run is `denied` in a receipt. These are the words for one that no person denied. */
const undenied: Partial<Record<CloseReason, string>> = {
  stopped: "cancelled",
  withdrawn: "withdrawn",
  expired: "expired",
};

type Props = { ending: Pick<InterruptInfo, "answer" | "closed" | "closedAt" | "result">; foldAt?: number };

/** Who answered an interrupt, what and when, and what became of its call. */
export function Outcome({ ending, foldAt }: Props): JSX.Element {
  const { answer, closed, closedAt, result } = ending;
  const detail = answer && answerDetail(answer);
  return (
    <div class="outcome">
      <p class="outcome-line">
        <strong>{brief(endingTitle(ending) ?? "", 300)}</strong>
        {closedAt && <Moment at={closedAt} />}
      </p>
      {typeof detail === "string" && (
        <blockquote>
          <Prose text={detail} foldAt={foldAt} />
        </blockquote>
      )}
      {result && (
        <div class="outcome-line">
          <Status status={(result.status === "denied" && closed && undenied[closed]) || result.status} />
          <span>{meanings[result.status]}</span>
          {result.output && <Prose text={result.output} isCode foldAt={foldAt} />}
        </div>
      )}
      {detail !== undefined && typeof detail !== "string" && (
        <blockquote>
          <JsonView value={detail} breaksLines />
        </blockquote>
      )}
    </div>
  );
}
