import { type Interrupt, isRecord } from "@agent/contracts";
import type { JSX } from "preact";
import { revealed } from "../text/hidden-characters.ts";
import { JsonView } from "../text/json-view.tsx";
import { Prose } from "../text/prose.tsx";
import { Icon } from "../ui/icon.tsx";
import { Moment } from "./moment.tsx";

/** Each kind's title while it is open, and once it has ended. */
const titles = {
  approval: ["Approval needed", "Approval"],
  "unknown-outcome": ["Did this happen?", "Unknown outcome"],
  question: ["Question", "Question"],
} as const;

function titleParts({ kind, tool }: Interrupt, hasEnded: boolean): string[] {
  return [titles[kind][hasEnded ? 1 : 0], ...(kind !== "question" && tool ? [revealed(tool)] : [])];
}

export function titleOf(interrupt: Interrupt, hasEnded: boolean): string {
  return titleParts(interrupt, hasEnded).join(": ");
}

export function InterruptHead(props: { interrupt: Interrupt; hasEnded: boolean }): JSX.Element {
  const { interrupt, hasEnded } = props;
  const { kind, expiresAt } = interrupt;
  const [title, tool] = titleParts(interrupt, hasEnded);
  return (
    <div class="interrupt-head">
      <Icon name={kind === "unknown-outcome" ? "alert" : "interrupt"} />
      <h2>
        {title} {tool && <code>{tool}</code>}
      </h2>
      {expiresAt && (
        <span class="muted">
          Deadline <Moment at={expiresAt} />
        </span>
      )}
    </div>
  );
}

/** What an interrupt asks, with nothing cut short. */
export function InterruptBody({ interrupt }: { interrupt: Interrupt }): JSX.Element {
  const { kind, tool, input, message } = interrupt;
  if (kind === "question") {
    // The model wrote the question, so it is labelled, and cannot be mistaken for the Studio's own text.
    return (
      <>
        <h3>The agent asks</h3>
        <blockquote>
          <Prose text={message} />
        </blockquote>
      </>
    );
  }
  const isCall = tool !== undefined && isRecord(input);
  return (
    <>
      <h3>Why</h3>
      <Prose text={message} />
      <h3>{kind === "unknown-outcome" ? "Its arguments" : isCall ? "Exactly what would run" : "What is held"}</h3>
      <JsonView value={input} breaksLines />
    </>
  );
}
