import type { RunInfo } from "@agent/contracts";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { address, post } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { useCan } from "../shell/studio.ts";
import { Problem } from "../ui/states.tsx";

/** Takes back this turn and every later one. That cannot be undone, so it asks first. */
export function RewindButton({ run }: { run: RunInfo }): JSX.Element | null {
  const action = useAction();
  const dialog = useRef<HTMLDialogElement>(null);
  if (!useCan("run") || run.imported) return null;
  const submit = (event: Event): void => {
    event.preventDefault();
    action.start(async () => {
      await post(address(["sessions", run.session, "rewind"]), { before: run.runId });
      dialog.current?.close();
    });
  };
  return (
    <>
      <button type="button" onClick={() => dialog.current?.showModal()}>
        Rewind…
      </button>
      <dialog ref={dialog} class="card" aria-label="Rewind the conversation">
        <form class="stack" onSubmit={submit}>
          <h2>Rewind the conversation</h2>
          <p class="muted">
            The model forgets this message and all that follows it, and unfinished runs among them are cancelled.
            Changes that they made stay made: the model is told of them, and does not repeat them.
          </p>
          <Problem message={action.error} />
          <div class="buttons">
            <button type="submit" class="primary" aria-disabled={action.isBusy}>
              Rewind to before this
            </button>
            <button type="button" onClick={() => dialog.current?.close()}>
              Close
            </button>
          </div>
        </form>
      </dialog>
    </>
  );
}
