import type { Erased } from "@agent/contracts";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { address, post } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { useCan, useStudio } from "../shell/studio.ts";
import { FormDialog } from "../ui/form-dialog.tsx";
import { toasts } from "../ui/toast.tsx";

type Props = { scope?: string; user?: string; onErased(): void };

/** The server answers only once it has erased everything, which can take minutes. */
const patience = { extraMs: 600_000 };

/** Offers to erase the user whom a list is filtered by, once their scope is known too. */
export function EraseButton({ scope: chosen, user, onErased }: Props): JSX.Element | null {
  const [isOpen, setOpen] = useState(false);
  const scope = useStudio().caller.scope ?? chosen;
  if (!useCan("admin") || !scope || !user) return null;
  return (
    <>
      <button type="button" onClick={() => setOpen(true)}>
        Erase this user…
      </button>
      {isOpen && <EraseDialog scope={scope} user={user} onErased={onErased} onClose={() => setOpen(false)} />}
    </>
  );
}

function EraseDialog({ scope, user, onErased, onClose }: Required<Props> & { onClose(): void }): JSX.Element {
  const [typed, setTyped] = useState("");
  const action = useAction();
  const submit = (close: () => void): void => {
    if (typed !== user) {
      action.setError("That is not the user's id, so nothing was erased.");
      return;
    }
    action.start(async () => {
      const { sessions, runs, memories } = await post<Erased>(address(["erasures"]), { scope, user }, patience);
      toasts.emit(`Erased. Sessions: ${sessions}, runs: ${runs}, memories: ${memories}.`);
      close();
      onErased();
    });
  };
  const title = (
    <>
      Erase <bdi>{user}</bdi> from <bdi>{scope}</bdi>
    </>
  );
  return (
    <FormDialog title={title} verb="Erase" action={action} onSubmit={submit} onClose={onClose}>
      <p class="muted">
        This removes their memories, and every session that they own or have a run in, whatever the other filters show.
        It cannot be undone.
      </p>
      <div class="field">
        <label for="erase-user">Type the user's id to confirm</label>
        <input
          id="erase-user"
          autocomplete="off"
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </div>
    </FormDialog>
  );
}
