import type { RunInfo } from "@agent/contracts";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { address, post } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { useCan } from "../shell/studio.ts";
import { FormDialog } from "../ui/form-dialog.tsx";

/** Takes back this turn and every later one. That cannot be undone, so it asks first. */
export function RewindButton({ run }: { run: RunInfo }): JSX.Element | null {
  const [isOpen, setOpen] = useState(false);
  const action = useAction();
  if (!useCan("run") || run.imported) return null;
  const submit = (close: () => void): void => {
    action.start(async () => {
      await post(address(["sessions", run.session, "rewind"]), { before: run.runId });
      close();
    });
  };
  return (
    <>
      <button type="button" onClick={() => setOpen(true)}>
        Rewind…
      </button>
      {isOpen && (
        <FormDialog
          title="Rewind the conversation"
          verb="Rewind to before this"
          action={action}
          onSubmit={submit}
          onClose={() => setOpen(false)}
        >
          <p class="muted">
            The model forgets this message and all that follows it, and unfinished runs among them are cancelled.
            Changes that they made stay made: the model is told of them, and does not repeat them.
          </p>
        </FormDialog>
      )}
    </>
  );
}
