import type { Answer } from "@agent/contracts";
import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { type Draft, useDraft } from "./drafts.ts";

/** What a card lets its controls know and do. */
export type Answering = {
  isBusy: boolean;
  /** The interrupt has ended. A form stays only so that what was typed in it is not lost. */
  isOver: boolean;
  /** Where the controls keep what is entered. */
  draft: Draft;
  answer(answer: Answer): void;
  /** Shows why what was typed cannot be sent. */
  refuse(message: string): void;
  /** Call it when the user has asked for something that changes the controls' height. */
  onResize(): void;
};

export type FormProps = {
  answering: Answering;
  submit: string;
  isDanger?: boolean;
  /** Set for a form that the user has opened. Such a form takes the focus, and can be cancelled. */
  onCancel?(): void;
};

export function AnswerForm(
  props: FormProps & { onSubmit(): void; extra?: ComponentChildren; children: ComponentChildren },
): JSX.Element {
  const { answering, submit, isDanger, onSubmit, onCancel, extra, children } = props;
  const { isBusy, isOver } = answering;
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    if (onCancel) form.current?.querySelector<HTMLElement>("textarea, input, select, [type=button]")?.focus();
  }, []);
  return (
    <form
      ref={form}
      class="stack"
      onKeyDown={(event) => event.key === "Escape" && !isOver && onCancel?.()}
      onSubmit={(event) => {
        event.preventDefault();
        if (!isOver) onSubmit();
      }}
    >
      {children}
      <div class="buttons">
        <button type="submit" class={isDanger ? "danger" : "primary"} aria-disabled={isBusy || isOver}>
          {submit}
        </button>
        {onCancel && (
          <button type="button" disabled={isOver} onClick={onCancel}>
            Back
          </button>
        )}
        {extra}
      </div>
    </form>
  );
}

/** A form of one text, which may be left empty unless it `isRequired`. */
export function TextForm(
  props: FormProps & { label: string; isRequired?: boolean; onSubmit(text: string): void },
): JSX.Element {
  const { label, isRequired, onSubmit, ...form } = props;
  const [text, setText] = useDraft(form.answering.draft, "text", "");
  const id = useId();
  return (
    <AnswerForm {...form} onSubmit={() => onSubmit(text)}>
      <div class="field">
        <label for={id}>{label}</label>
        <textarea
          id={id}
          rows={3}
          required={isRequired}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </div>
    </AnswerForm>
  );
}
