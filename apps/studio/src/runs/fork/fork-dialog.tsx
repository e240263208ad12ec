import type { RunInfo, RunNode } from "@agent/contracts";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { address, post } from "../../api/client.ts";
import { useAction } from "../../api/use-action.ts";
import { go, link } from "../../shell/route.ts";
import { Problem } from "../../ui/states.tsx";
import { stepsOf } from "../../waterfall/rows.ts";

/** The step at which to fork. `run` is the top-level run or one of its children. */
export type ForkPoint = { run: RunNode; step: number };

type Props = { rootId: string; from: ForkPoint; onClose(): void };

export function ForkDialog({ rootId, from, onClose }: Props): JSX.Element {
  const { run } = from;
  const [at, setAt] = useState(from.step);
  const [input, setInput] = useState("");
  const action = useAction();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const child = run.runId === rootId ? undefined : run.runId;
  const takesInput = at === 1 || !run.isFlow;
  const submit = (event: Event): void => {
    event.preventDefault();
    action.start(async () => {
      const body = { at, child, input: takesInput && input.trim() ? input : undefined };
      go(link("runs", (await post<RunInfo>(address(["runs", rootId, "fork"]), body)).runId));
    });
  };
  return (
    <dialog ref={dialog} class="card" aria-labelledby="fork-title" onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <h2 id="fork-title">
          Fork {run.agent}
          {child && " by itself"}
        </h2>
        <p class="muted">
          A fork keeps the steps before the one you choose, and goes on from there in a new session, under today's code.
          It runs real tools, and asks before every call that is not a read.
        </p>
        <div class="field">
          <label for="fork-step">From step</label>
          <select id="fork-step" value={at} onChange={(event) => setAt(Number(event.currentTarget.value))}>
            {stepsOf(run).map((step) => (
              <option key={step}>{step}</option>
            ))}
          </select>
        </div>
        {takesInput && (
          <div class="field">
            <label for="fork-input">{at === 1 ? "Another input" : "A message after the kept steps"} (optional)</label>
            <textarea id="fork-input" rows={3} value={input} onInput={(event) => setInput(event.currentTarget.value)} />
          </div>
        )}
        <Problem message={action.error} />
        <div class="buttons">
          <button type="submit" class="primary" aria-disabled={action.isBusy}>
            Start the fork
          </button>
          <button type="button" onClick={() => dialog.current?.close()}>
            Close
          </button>
        </div>
      </form>
    </dialog>
  );
}
