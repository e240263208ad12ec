import { type Answer, exactJson, type Interrupt, isRecord, parseJson } from "@agent/contracts";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Action } from "../api/use-action.ts";
import { AnswerForm } from "./answer-form.tsx";

type Form = "edit" | "deny" | "happened" | "not-happened";

/** The answers that fit an interrupt's kind. */
export function AnswerControls(props: {
  interrupt: Interrupt;
  action: Action;
  answer(answer: Answer): void;
}): JSX.Element {
  const { interrupt, action, answer } = props;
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
  const shared = { isBusy, onCancel: close };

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
  switch (form) {
    case "edit": {
      const approve = (text: string): void => {
        const edited = parseJson(text);
        if (isRecord(edited)) answer({ type: "approve", input: edited });
        else action.setError("The arguments must be a JSON object. Check the quotes, commas and braces.");
      };
      const label = "Arguments to run instead, as JSON";
      return (
        <AnswerForm
          {...shared}
          label={label}
          submit="Approve the edit"
          initial={exactJson(input, 2)}
          isCode
          onSubmit={approve}
        />
      );
    }
    case "deny": {
      const deny = (text: string): void => answer({ type: "deny", reason: text.trim() || undefined });
      return (
        <AnswerForm
          {...shared}
          label="Reason, which the agent reads (optional)"
          submit="Deny"
          isDanger
          onSubmit={deny}
        />
      );
    }
    case "happened": {
      const resolve = (text: string): void => answer({ type: "happened", output: text.trim() || undefined });
      return (
        <AnswerForm
          {...shared}
          label="Its result, which the agent reads (optional)"
          submit="Confirm that it happened"
          onSubmit={resolve}
        />
      );
    }
    case "not-happened":
      return (
        <AnswerForm
          {...shared}
          warning="Unless its run has ended, the write runs again. If it did happen, it may then happen twice."
          submit="Confirm that it did not"
          isDanger
          onSubmit={() => answer({ type: "not-happened" })}
        />
      );
  }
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
