import type { Answer, Interrupt, InterruptDetail } from "@agent/contracts";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { address, asApiError, post } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { useCan, useStudio } from "../shell/studio.ts";
import { Problem } from "../ui/states.tsx";
import { AnswerControls } from "./answer-controls.tsx";
import { draftOf, useDraft } from "./forms/drafts.ts";
import { InterruptBody, InterruptHead, titleOf } from "./interrupt-body.tsx";
import { Outcome } from "./outcome.tsx";
import { hasEnded, useDetail } from "./use-detail.ts";
import { useHeldHeight, useKeptFocus } from "./use-steady.ts";

type Props = {
  interrupt: Interrupt;
  /** The page has reason to think that the interrupt has ended. The card then asks the server how. */
  isClosed?: boolean;
  /** Saves the card from loading it. */
  detail?: InterruptDetail;
  /** They say where the interrupt comes from. */
  children?: ComponentChildren;
};

/** An answer that this card has sent. It is `unsure` if no reply said whether it was stored. */
type Sent = { answer: Answer; fate: "accepted" | "late" | "unsure" };

/**
 * All that a person needs in order to answer, and then what came of it. Only the person's own clicks change its
 * height. An ending, a result or an error takes its room from the card's body, which then scrolls.
 */
export function InterruptCard({ interrupt, isClosed = false, detail: first, children }: Props): JSX.Element {
  const { id, kind, message } = interrupt;
  const { name } = useStudio().caller;
  const canAnswer = useCan("answer");
  const action = useAction();
  const [sent, setSent] = useState<Sent>();
  const draft = draftOf(name, id);
  const [hasTyped, setHasTyped] = useDraft(draft, "hasTyped", false);
  const [laidOutFor, setLaidOutFor] = useState(message);
  const { detail, isGone } = useDetail(id, first, isClosed || sent !== undefined);
  const ending = hasEnded(detail) ? detail : sent?.fate === "accepted" ? { answer: sent.answer } : undefined;
  const isOver = ending !== undefined || isGone;
  const card = useRef<HTMLElement>(null);
  const height = useHeldHeight(card, isOver || action.error !== undefined || message !== laidOutFor);
  useKeptFocus(card);
  // An error must not cover what is being answered, which is at the end of the body.
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (action.error !== undefined && !isOver) body.current?.scrollTo(0, body.current.scrollHeight);
  }, [action.error]);

  const answer = (chosen: Answer): void =>
    action.start(async () => {
      try {
        await post(address(["interrupts", id, "answer"]), chosen);
        setSent({ answer: chosen, fate: "accepted" });
        draft.clear();
      } catch (thrown) {
        const { isTransient, status } = asApiError(thrown);
        if (isTransient || status === 409 || status === 404)
          setSent({ answer: chosen, fate: isTransient ? "unsure" : "late" });
        throw thrown;
      }
    });
  const layOutAgain = (): void => {
    action.setError(undefined);
    setLaidOutFor(message);
  };
  const isOwn = sent !== undefined && isSameAnswer(sent, ending?.answer, name);
  const hasLost = isOver && (sent !== undefined || hasTyped) && !isOwn && !action.isBusy;
  // A box that scrolls must take the keyboard's focus.
  const tabIndex = height === undefined ? undefined : 0;

  return (
    <article
      ref={card}
      class={`card interrupt ${isOver ? "ended" : kind}${height === undefined ? "" : " held"}`}
      style={{ height }}
      tabIndex={-1}
      data-subject={id}
      aria-label={titleOf(interrupt, isOver)}
    >
      <InterruptHead interrupt={interrupt} hasEnded={isOver} />
      <div ref={body} class="interrupt-body stack" tabIndex={tabIndex}>
        {!isGone && children}
        {isGone ? <p>This has been deleted, with its session.</p> : <InterruptBody interrupt={interrupt} />}
      </div>
      <div class="interrupt-news" aria-live="polite" tabIndex={tabIndex}>
        {hasLost && (
          <p class="notice wait" role="alert">
            {sent?.fate === "accepted" ? "Someone else gave the same answer first." : "Your answer was not used."}
            {hasTyped && " What you typed is kept below."}
          </p>
        )}
        {ending && <Outcome ending={ending} />}
        {!isOver && <Problem message={action.error} />}
      </div>
      {(!isOver || (hasTyped && !isOwn)) && (
        <div class="interrupt-foot" onInput={() => setHasTyped(true)}>
          {canAnswer ? (
            <AnswerControls
              interrupt={interrupt}
              inputSchema={detail?.inputSchema}
              answering={{
                isBusy: action.isBusy,
                isOver,
                draft,
                answer,
                refuse: action.setError,
                onResize: layOutAgain,
              }}
              onDiscard={() => {
                setHasTyped(false);
                draft.clear();
              }}
            />
          ) : (
            <p class="muted">
              To answer this, use a key with the <code>answer</code> permission.
            </p>
          )}
        </div>
      )}
    </article>
  );
}

/** Whether the stored answer is the one that was sent. It has no `by` until the server has been asked for it. */
function isSameAnswer({ answer, fate }: Sent, stored: Answer | undefined, name: string): boolean {
  if (fate === "accepted") return (stored?.by ?? name) === name;
  return fate === "unsure" && stored?.by === name && stored.type === answer.type;
}
