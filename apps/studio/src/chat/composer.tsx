import type { RunInfo } from "@agent/contracts";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { address, post } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { CancelButton } from "../runs/run-buttons.tsx";
import { Problem } from "../ui/states.tsx";

type Props = { agent: string; session?: string; active?: RunInfo; onStarted(run: RunInfo): void };

/** The box in which the user writes. A message that is sent while a run is `active` is queued behind that run. */
export function Composer({ agent, session, active, onStarted }: Props): JSX.Element {
  const [input, setInput] = useState("");
  const action = useAction();
  const field = useRef<HTMLTextAreaElement>(null);
  const unconfirmed = useRef<{ what: string; runId: string }>();
  const send = (event: Event): void => {
    event.preventDefault();
    if (input.trim() === "") return;
    action.start(async () => {
      // Sending the same message again reuses its run id, so a lost response cannot lead to a second run.
      const what = JSON.stringify([agent, session, input]);
      if (unconfirmed.current?.what !== what) unconfirmed.current = { what, runId: newRunId() };
      const run = await post<RunInfo>(address(["runs"]), { agent, input, session, runId: unconfirmed.current.runId });
      unconfirmed.current = undefined;
      setInput((now) => (now.startsWith(input) ? now.slice(input.length) : now));
      field.current?.focus();
      onStarted(run);
    });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) send(event);
  };
  return (
    <form class="composer stack" onSubmit={send}>
      <Problem message={action.error} />
      <div class="composer-box">
        <textarea
          ref={field}
          aria-label="Message"
          placeholder={`Message ${agent}`}
          dir="auto"
          rows={Math.min(8, input.split("\n").length)}
          enterkeyhint="send"
          value={input}
          onInput={(event) => setInput(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        {active && <CancelButton run={active} label="Stop" />}
        <button type="submit" class="primary" aria-disabled={action.isBusy || input.trim() === ""}>
          Send
        </button>
      </div>
    </form>
  );
}

/** A random run id. `crypto.randomUUID` is not used, because it is missing on a page that is served over plain HTTP. */
function newRunId(): string {
  return `r_${Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => (byte % 36).toString(36)).join("")}`;
}
