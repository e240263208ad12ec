import { type Answer, type Interrupt, isRecord } from "@agent/contracts";
import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { address, asApiError, post } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { useCan } from "../shell/studio.ts";
import { revealed } from "../text/hidden-characters.ts";
import { JsonView } from "../text/json-view.tsx";
import { brief, Prose } from "../text/prose.tsx";
import { Icon } from "../ui/icon.tsx";
import { Problem } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { toasts } from "../ui/toast.tsx";
import { AnswerControls } from "./answer-controls.tsx";
import { endingText } from "./answer-text.ts";

const titles = { approval: "Approval needed", "unknown-outcome": "Did this happen?", question: "Question" };

/** All that a person needs in order to answer, with nothing cut short. `children` say where it comes from. */
export function InterruptCard(props: { interrupt: Interrupt; children?: ComponentChildren }): JSX.Element {
  const { interrupt, children } = props;
  const { id, kind, tool, expiresAt } = interrupt;
  const canAnswer = useCan("answer");
  const action = useAction();
  const [given, setGiven] = useState<{ text: string; to: string }>();
  const card = useRef<HTMLElement>(null);
  const answer = (chosen: Answer): void =>
    action.start(async () => {
      const main = card.current?.closest("main");
      await post(address(["interrupts", id, "answer"]), chosen).catch((thrown) => {
        // Someone else has answered first. This card is about to disappear, so the error is shown in a toast.
        if (asApiError(thrown).status === 409) toasts.emit(`Your answer was not used. ${asApiError(thrown).message}`);
        throw thrown;
      });
      const text = brief(endingText({ answer: chosen }) ?? "");
      setGiven({ text, to: interrupt.message });
      toasts.emit(text);
      // The focus goes to the page and not to the next card's button, where a second Enter would approve something
      // unread.
      main?.focus({ preventScroll: true });
    });
  const title = [titles[kind], kind !== "question" && tool && revealed(tool)].filter(Boolean);

  return (
    <article ref={card} class={`card interrupt ${kind}`} aria-label={title.join(": ")}>
      <div class="interrupt-head">
        <Icon name={kind === "unknown-outcome" ? "alert" : "interrupt"} />
        <h2>
          {title[0]} {title[1] && <code>{title[1]}</code>}
        </h2>
        {expiresAt && (
          <span class="muted">
            {Date.parse(expiresAt) <= Date.now() ? "Expired" : "Expires"} <Time at={expiresAt} />
          </span>
        )}
      </div>
      <div class="stack">
        {children}
        <InterruptBody interrupt={interrupt} />
        {given?.to === interrupt.message ? (
          <p class="muted">{given.text}</p>
        ) : canAnswer ? (
          <AnswerControls interrupt={interrupt} action={action} answer={answer} />
        ) : (
          <p class="muted">
            To answer this, use a key with the <code>answer</code> permission.
          </p>
        )}
        <Problem message={action.error} />
      </div>
    </article>
  );
}

export function InterruptBody({ interrupt }: { interrupt: Interrupt }): JSX.Element {
  const { kind, tool, input, message, schema } = interrupt;
  if (kind === "question") {
    // The model wrote the question, so it is labelled, and cannot be mistaken for the Studio's own text.
    return (
      <>
        <h3>The agent asks</h3>
        <blockquote>
          <Prose text={message} />
        </blockquote>
        {schema && <h3>The reply must fit</h3>}
        {schema && <JsonView value={schema} />}
      </>
    );
  }
  const isCall = tool !== undefined && isRecord(input);
  return (
    <>
      <h3>Why</h3>
      <Prose text={message} />
      <h3>{kind === "unknown-outcome" ? "Its arguments" : isCall ? "Exactly what would run" : "What is held"}</h3>
      <JsonView value={input} />
    </>
  );
}
