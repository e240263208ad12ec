import { outputText } from "@agent/contracts";
import type { JSX } from "preact";
import { endingText } from "../inbox/answer-text.ts";
import { InterruptBody, InterruptCard } from "../inbox/interrupt-card.tsx";
import { duration } from "../text/format.ts";
import { JsonView } from "../text/json-view.tsx";
import { brief, Prose } from "../text/prose.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Icon } from "../ui/icon.tsx";
import { Status } from "../ui/status.tsx";
import type { CallEntry, Entry, Thread } from "./transcript.ts";

export function ThreadView({ thread }: { thread: Thread }): JSX.Element {
  const { entries, live, ending } = thread;
  const lastText = entries.findLast((entry) => entry.type === "reply")?.text;
  // The output is shown separately if it differs from the last reply, as it does for a flow, for structured output, and
  // after a guard has changed it.
  const output =
    ending?.status === "done" && outputText(ending.output).trim() !== lastText?.trim() ? ending.output : null;
  return (
    <>
      {(live ? [...entries, live] : entries).map((entry, at) => (
        <EntryView key={at} entry={entry} />
      ))}
      {typeof output === "string" ? <Prose text={output} /> : output !== null && <JsonView value={output} />}
    </>
  );
}

function EntryView({ entry }: { entry: Entry }): JSX.Element {
  switch (entry.type) {
    case "reply":
      return (
        <>
          {entry.reasoning.trim() && (
            <Disclosure summary="Reasoning">
              <Prose text={entry.reasoning} />
            </Disclosure>
          )}
          {entry.text.trim() && <Prose text={entry.text} />}
        </>
      );
    case "call":
      return <CallView call={entry} />;
    case "note":
      return <p class="muted small">{brief(entry.text, 600)}</p>;
    case "interrupt": {
      const ending = endingText(entry);
      if (ending === undefined) return <InterruptCard interrupt={entry.interrupt} />;
      return (
        <Disclosure summary={<span class="one-line">{brief(ending)}</span>}>
          <InterruptBody interrupt={entry.interrupt} />
          <h3>Outcome</h3>
          <Prose text={ending} />
        </Disclosure>
      );
    }
  }
}

function CallView({ call }: { call: CallEntry }): JSX.Element {
  const { tool, input, status, output, durationMs, threads } = call;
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
        {output !== undefined && <span class="label">Result</span>}
        {output !== undefined && <Prose text={output} isCode foldAt={2000} />}
      </Disclosure>
      {threads.map((thread, at) => (
        <div key={at} class="child stack">
          <ThreadView thread={thread} />
        </div>
      ))}
    </div>
  );
}
