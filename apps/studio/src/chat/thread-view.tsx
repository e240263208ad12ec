import { parseJson } from "@agent/contracts";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { endingText } from "../inbox/answer-text.ts";
import { InterruptBody } from "../inbox/interrupt-body.tsx";
import { InterruptCard } from "../inbox/interrupt-card.tsx";
import { duration } from "../text/format.ts";
import { JsonView } from "../text/json-view.tsx";
import { Markdown } from "../text/markdown.tsx";
import { brief, Prose } from "../text/prose.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Icon } from "../ui/icon.tsx";
import { Status } from "../ui/status.tsx";
import type { CallEntry, Entry, InterruptEntry, Thread } from "./transcript.ts";

export function ThreadView({ thread }: { thread: Thread }): JSX.Element {
  const { entries, live, output = null } = thread;
  return (
    <>
      {(live ? [...entries, live] : entries).map((entry, at) => (
        <EntryView key={entry.type === "interrupt" ? entry.interrupt.id : at} entry={entry} />
      ))}
      {typeof output === "string" ? <Reply text={output} /> : output !== null && <JsonView value={output} />}
    </>
  );
}

/** An answer that is JSON is shown as it is, since Markdown would take its escapes and underscores for its own. */
function Reply({ text }: { text: string }): JSX.Element {
  const isJson = /^\s*[[{]/.test(text) && parseJson(text) !== undefined;
  return isJson ? <Prose text={text} isCode /> : <Markdown text={text} />;
}

function EntryView({ entry }: { entry: Entry }): JSX.Element {
  switch (entry.type) {
    case "reply":
      return (
        <>
          {entry.reasoning.trim() && (
            <Disclosure summary="Reasoning">
              <Markdown text={entry.reasoning} />
            </Disclosure>
          )}
          {entry.text.trim() && <Reply text={entry.text} />}
          {entry.isStopped && <p class="muted small">Stopped here. The agent will not remember this reply.</p>}
        </>
      );
    case "call":
      return <CallView call={entry} />;
    case "child":
      return (
        <div class="call">
          <p class="muted small sequel">
            <code>{brief(entry.agent)}</code> goes on
          </p>
          <div class="child stack">
            <ThreadView thread={entry.thread} />
          </div>
        </div>
      );
    case "note":
      return <p class="muted small">{brief(entry.text, 600)}</p>;
    case "interrupt":
      return <InterruptView entry={entry} />;
  }
}

/**
 * An interrupt that the reader has seen open keeps its card, so that nothing moves and nothing that was typed is lost.
 * One that had already ended is folded.
 */
function InterruptView({ entry }: { entry: InterruptEntry }): JSX.Element {
  const ending = endingText(entry);
  const wasSeenOpen = useRef(false);
  wasSeenOpen.current ||= ending === undefined;
  if (ending === undefined || wasSeenOpen.current) {
    return (
      <div data-open={String(ending === undefined)}>
        <InterruptCard interrupt={entry.interrupt} isClosed={ending !== undefined} />
      </div>
    );
  }
  return (
    <Disclosure summary={<span class="one-line">{brief(ending)}</span>}>
      <InterruptBody interrupt={entry.interrupt} />
      <h3>Outcome</h3>
      <Prose text={ending} />
    </Disclosure>
  );
}

function CallView({ call }: { call: CallEntry }): JSX.Element {
  const { tool, input, status, output, durationMs, wasAsked, threads } = call;
  const result = output !== undefined && (
    <>
      <span class="label">Result</span>
      <Prose text={output} isCode foldAt={2000} />
    </>
  );
  const summary = (
    <>
      <Icon name={threads.length > 0 ? "run" : "call"} />
      <code class="tool-name one-line">{brief(tool)}</code>
      <code class="preview one-line">{input === null ? "" : brief(JSON.stringify(input))}</code>
      {durationMs ? <span class="took">{duration(durationMs)}</span> : null}
      <Status status={status} />
    </>
  );
  return (
    <div class="call">
      <Disclosure summary={summary}>
        {input !== null && <span class="label">Arguments</span>}
        {input !== null && <JsonView value={input} />}
        {!wasAsked && result}
      </Disclosure>
      {wasAsked && result && <div class="stack result">{result}</div>}
      {threads.map((thread, at) => (
        <div key={at} class="child stack">
          <ThreadView thread={thread} />
        </div>
      ))}
    </div>
  );
}
