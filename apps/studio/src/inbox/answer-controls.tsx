import { type Answer, exactJson, type Interrupt, isRecord, parseJson } from "@agent/contracts";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Action } from "../api/use-action.ts";
import { AnswerForm, type FormContent } from "./answer-form.tsx";

type Form = "edit" | "deny" | "happened" | "not-happened";

type Props = { interrupt: Interrupt; action: Action; answer(answer: Answer): void };

/** The answers that fit an interrupt's kind. */
export function AnswerControls({ interrupt, action, answer }: Props): JSX.Element {
  const { kind, tool, input, schema } = interrupt;
  const [form, setForm] = useState<Form>();
  const formBefore = useRef<Form>();
  const buttons = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!form) buttons.current?.querySelector<HTMLElement>(`[name="${formBefore.current}"]`)?.focus();
    formBefore.current = form;
  }, [form]);
  const close = (): void => {
    action.setError(undefined);
    setForm(undefined);
  };
  const { isBusy } = action;

  if (kind === "question") {
    const isText = !isRecord(schema) || schema.type === "string";
    // Text that is not JSON is sent as text, and the server says whether it fits.
    const valueIn = (text: string): unknown => (isText || parseJson(text) === undefined ? text : parseJson(text));
    return (
      <AnswerForm
        label={isText ? "Your reply" : "Your reply, as JSON"}
        submit="Reply"
        isBusy={isBusy}
        isCode={!isText}
        isRequired
        onSubmit={(text) => answer({ type: "reply", value: valueIn(text) })}
      />
    );
  }
  const forms: Record<Form, FormContent> = {
    edit: {
      label: "Arguments to run instead, as JSON",
      submit: "Approve the edit",
      initial: form === "edit" ? exactJson(input, 2) : undefined,
      isCode: true,
      onSubmit(text) {
        const edited = parseJson(text);
        if (isRecord(edited)) answer({ type: "approve", input: edited });
        else action.setError("The arguments must be a JSON object. Check the quotes, commas and braces.");
      },
    },
    deny: {
      label: "Reason, which the agent reads (optional)",
      submit: "Deny",
      isDanger: true,
      onSubmit: (text) => answer({ type: "deny", reason: text.trim() || undefined }),
    },
    happened: {
      label: "Its result, which the agent reads (optional)",
      submit: "Confirm that it happened",
      onSubmit: (text) => answer({ type: "happened", output: text.trim() || undefined }),
    },
    "not-happened": {
      warning: "Unless its run has ended, the write runs again. If it did happen, it may then happen twice.",
      submit: "Confirm that it did not",
      isDanger: true,
      onSubmit: () => answer({ type: "not-happened" }),
    },
  };
  if (form) return <AnswerForm {...forms[form]} isBusy={isBusy} onCancel={close} />;

  const opener = (name: Form, label: string): JSX.Element => (
    <button type="button" name={name} disabled={isBusy} onClick={() => setForm(name)}>
      {label}
    </button>
  );
  // The second click of a double click could land on the card that has moved into this one's place.
  const approve = (event: MouseEvent): void => void (event.detail < 2 && answer({ type: "approve" }));
  return kind === "approval" ? (
    <div ref={buttons} class="buttons">
      <button type="button" class="primary" aria-disabled={isBusy} onClick={approve}>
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
