import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { useAction } from "../api/use-action.ts";
import { Problem } from "./states.tsx";

type Props = {
  title: ComponentChildren;
  /** The label of the button that submits. */
  verb: string;
  /** What submitting starts. Its error is shown above the buttons. */
  action: ReturnType<typeof useAction>;
  onSubmit(close: () => void): void;
  onClose(): void;
  children: ComponentChildren;
};

/** A modal form that opens when it is mounted. Closing it returns the focus to where it was. */
export function FormDialog({ title, verb, action, onSubmit, onClose, children }: Props): JSX.Element {
  const titleId = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();
  const submit = (event: Event): void => {
    event.preventDefault();
    onSubmit(close);
  };
  return (
    <dialog ref={dialog} class="card" aria-labelledby={titleId} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <h2 id={titleId}>{title}</h2>
        {children}
        <Problem message={action.error} />
        <div class="buttons">
          <button type="submit" class="primary" aria-disabled={action.isBusy}>
            {verb}
          </button>
          <button type="button" onClick={close}>
            Close
          </button>
        </div>
      </form>
    </dialog>
  );
}
