import { exactJson, type InterruptInfo } from "@agent/contracts";
import type { JSX } from "preact";
import { useList } from "../api/use-list.ts";
import { useResource } from "../api/use-resource.ts";
import { useCan } from "../shell/studio.ts";
import { brief } from "../text/prose.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Empty, Loaded, More } from "../ui/states.tsx";
import { Conversation } from "./conversation.tsx";
import { InterruptBody, InterruptHead, titleOf } from "./interrupt-body.tsx";
import { Origin } from "./origin.tsx";
import { Outcome } from "./outcome.tsx";
import { loadDetail } from "./use-detail.ts";
import type { ListProps } from "./waiting-list.tsx";

/** The interrupts that have ended. A new one would go on top and move the rest, so the list changes only on request. */
export function AnswerHistory({ query, noMatch }: ListProps): JSX.Element {
  const list = useList<InterruptInfo>("answers", query, { size: 20 });
  const canRead = useCan("read");
  const nothing = noMatch || <Empty icon="inbox" title="Nothing has been answered yet" />;
  return (
    <>
      <div class="inbox-bar">
        <p class="muted one-line">{canRead ? "Every answer" : "Your answers"}, latest first</p>
        <button type="button" onClick={list.reload}>
          Refresh
        </button>
      </div>
      <Loaded resource={list} empty={list.showMore ? <p class="muted">None of the latest answers match.</p> : nothing}>
        {(infos) => infos.map((info) => <PastAnswer key={info.id} info={info} />)}
      </Loaded>
      <More onClick={list.showMore} />
    </>
  );
}

function PastAnswer({ info }: { info: InterruptInfo }): JSX.Element {
  const input = (info.answer?.type === "approve" && info.answer.input) || info.input;
  // A line break becomes a space, and any other escape, such as that of a backslash, stays.
  const oneLine = exactJson(input).replace(/\\./g, (pair) => (pair === "\\n" ? " " : pair));
  const subject = info.kind === "question" ? info.message : oneLine;
  return (
    <article class="card interrupt ended" aria-label={titleOf(info, true)}>
      <InterruptHead interrupt={info} hasEnded />
      <div class="interrupt-body stack">
        <Origin interrupt={info} info={info} />
        <Disclosure summary={<span class="one-line">{brief(subject)}</span>}>
          <PastConversation id={info.id} />
          <InterruptBody interrupt={info} />
        </Disclosure>
        <Outcome ending={info} foldAt={600} />
      </div>
    </article>
  );
}

function PastConversation({ id }: { id: string }): JSX.Element {
  const resource = useResource(id, (signal) => loadDetail(id, signal));
  return <Loaded resource={resource}>{({ conversation }) => <Conversation conversation={conversation} />}</Loaded>;
}
