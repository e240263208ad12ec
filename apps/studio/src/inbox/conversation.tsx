import type { ConversationLine, InterruptDetail } from "@agent/contracts";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { brief, Prose } from "../text/prose.tsx";

/** What led to an interrupt, as plain text. A long one scrolls, and opens at the user's request. */
export function Conversation({ conversation }: Pick<InterruptDetail, "conversation">): JSX.Element | null {
  const box = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    box.current?.scrollTo(0, (box.current.querySelector<HTMLElement>(".request")?.offsetTop ?? 0) - 32);
  }, []);
  if (!conversation?.lines.length) return null;
  return (
    <>
      <h3>What led to this</h3>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and so must take the keyboard's focus. */}
      <ol ref={box} class="lead-up" tabIndex={0} aria-label="What led to this">
        {conversation.isPartial && <li class="muted small">Some of the conversation is left out here.</li>}
        {conversation.lines.map((line, at) => (
          <li key={at} class={`from-${line.role}${line.isRequest ? " request" : ""}`}>
            <span class="label">{speakerOf(line)}</span>
            <Prose text={line.text} isCode={line.role === "tool"} foldAt={line.role === "tool" ? 200 : undefined} />
          </li>
        ))}
      </ol>
    </>
  );
}

function speakerOf({ role, name = "" }: ConversationLine): string {
  return role === "user" ? "User" : `${role === "tool" ? "Result of" : "Agent"} ${brief(name)}`;
}
