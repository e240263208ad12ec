import type { JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

/** What a form asks, and what it does with the text. */
export type FormContent = {
  /** The label of the text field. Without a label, the form has no field. */
  label?: string;
  warning?: string;
  initial?: string;
  submit: string;
  isCode?: boolean;
  isDanger?: boolean;
  isRequired?: boolean;
  onSubmit(text: string): void;
};

/** `onCancel` is set for a form that the user has opened. Such a form takes the focus, and can be cancelled. */
export function AnswerForm(props: FormContent & { isBusy: boolean; onCancel?(): void }): JSX.Element {
  const { label, warning, initial = "", submit, isBusy, isCode, isDanger, isRequired, onSubmit, onCancel } = props;
  const [text, setText] = useState(initial);
  const id = useId();
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    if (onCancel) form.current?.querySelector<HTMLElement>("textarea, [type=button]")?.focus();
  }, []);
  return (
    <form
      ref={form}
      class="stack"
      onKeyDown={(event) => event.key === "Escape" && onCancel?.()}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(text);
      }}
    >
      {warning && <p class="notice wait">{warning}</p>}
      {label && (
        <div class="field">
          <label for={id}>{label}</label>
          <textarea
            id={id}
            class={isCode ? "mono" : undefined}
            rows={Math.min(16, Math.max(2, text.split("\n").length))}
            spellcheck={!isCode}
            required={isRequired}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        </div>
      )}
      <div class="buttons">
        <button type="submit" class={isDanger ? "danger" : "primary"} aria-disabled={isBusy}>
          {submit}
        </button>
        {onCancel && (
          <button type="button" onClick={onCancel}>
            Back
          </button>
        )}
      </div>
    </form>
  );
}
