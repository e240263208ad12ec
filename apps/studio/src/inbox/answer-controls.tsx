import { type Interrupt, isRecord, type JsonSchema } from "@agent/contracts";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { AnswerForm, type Answering, TextForm } from "./forms/answer-form.tsx";
import { useDraft } from "./forms/drafts.ts";
import { ValueForm } from "./forms/value-form.tsx";

type Form = "edit" | "deny" | "happened" | "not-happened";

/** `onDiscard` is called when the user closes a form, with whatever was typed in it. */
type Props = { interrupt: Interrupt; inputSchema?: JsonSchema; answering: Answering; onDiscard(): void };

/** The answers that fit an interrupt's kind. */
export function AnswerControls({ interrupt, inputSchema, answering, onDiscard }: Props): JSX.Element | null {
  const { kind, tool, input, schema } = interrupt;
  const { isBusy, isOver, answer, refuse, onResize } = answering;
  const [form, setForm] = useDraft<Form | undefined>(answering.draft, "form", undefined);
  const formBefore = useRef<Form>();
  const buttons = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!form) buttons.current?.querySelector<HTMLElement>(`[name="${formBefore.current}"]`)?.focus();
    formBefore.current = form;
  }, [form]);
  const show = (next: Form | undefined): void => {
    onResize();
    if (!next) onDiscard();
    setForm(next);
  };

  if (kind === "question") {
    const reply = { answering, label: "Your reply", submit: "Reply" };
    const onSubmit = (value: unknown): void => answer({ type: "reply", value });
    if (!isRecord(schema)) return <TextForm {...reply} isRequired onSubmit={onSubmit} />;
    return <ValueForm {...reply} schema={schema} onSubmit={onSubmit} />;
  }
  const opened = { answering, onCancel: () => show(undefined) };
  switch (form) {
    case "edit":
      return (
        <ValueForm
          {...opened}
          label="Arguments to run instead"
          submit="Approve the edit"
          schema={inputSchema}
          initial={input}
          onSubmit={(edited) =>
            isRecord(edited)
              ? answer({ type: "approve", input: edited })
              : refuse("The arguments must be a JSON object. Check the quotes, commas and braces.")
          }
        />
      );
    case "deny":
      return (
        <TextForm
          {...opened}
          label="Reason, which the agent reads (optional)"
          submit="Deny"
          isDanger
          onSubmit={(text) => answer({ type: "deny", reason: text.trim() || undefined })}
        />
      );
    case "happened":
      return (
        <TextForm
          {...opened}
          label="Its result, which the agent reads (optional)"
          submit="Confirm that it happened"
          onSubmit={(text) => answer({ type: "happened", output: text.trim() || undefined })}
        />
      );
    case "not-happened":
      return (
        <AnswerForm
          {...opened}
          submit="Confirm that it did not"
          isDanger
          onSubmit={() => answer({ type: "not-happened" })}
        >
          <p class="notice wait">
            Unless its run has ended, the write runs again. If it did happen, it may then happen twice.
          </p>
        </AnswerForm>
      );
  }
  if (isOver) return null;

  const opener = (name: Form, label: string): JSX.Element => (
    <button type="button" name={name} disabled={isBusy} onClick={() => show(name)}>
      {label}
    </button>
  );
  return kind === "approval" ? (
    <div ref={buttons} class="buttons">
      <button type="button" class="primary" aria-disabled={isBusy} onClick={() => answer({ type: "approve" })}>
        Approve
      </button>
      {tool !== undefined && isRecord(input) && opener("edit", "Edit…")}
      {opener("deny", "Deny…")}
    </div>
  ) : (
    <div ref={buttons} class="buttons">
      {opener("happened", "It happened…")}
      {opener("not-happened", "It did not happen…")}
    </div>
  );
}
