import { exactJson, type JsonSchema, parseJson } from "@agent/contracts";
import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { JsonView } from "../../text/json-view.tsx";
import { AnswerForm, type FormProps } from "./answer-form.tsx";
import { useDraft } from "./drafts.ts";
import { FieldView } from "./field-view.tsx";
import { blankOf, canShow, fieldOf, roundedNumber } from "./fields.ts";

type Props = FormProps & { label: string; schema?: JsonSchema; initial?: unknown; onSubmit(value: unknown): void };

/** What has been entered: a value in the form's fields, or text in the box for JSON. */
type Entered = { value: unknown; text?: undefined } | { text: string };

/**
 * A form for a value that fits a schema. The value can be typed as JSON too, and has to be if no form can be made.
 * Whatever the person does not touch is sent exactly as it was.
 */
export function ValueForm({ label, schema, initial, onSubmit, ...form }: Props): JSX.Element {
  const { refuse, onResize, isOver, draft } = form.answering;
  const [field] = useState(() => fieldOf(schema));
  const hasForm = field.type !== "json";
  const [entered, setEntered] = useDraft<Entered>(
    draft,
    "value",
    hasForm ? { value: initial ?? blankOf(field) } : { text: textOf(initial) },
  );
  const show = (next: Entered): void => {
    onResize();
    setEntered(next);
  };
  const showForm = (text: string): void => {
    const isEmpty = text.trim() === "";
    const value = isEmpty ? blankOf(field) : parseJson(text);
    if (isEmpty || (value !== undefined && canShow(field, value))) show({ value });
    else refuse("The form cannot show this. Check the quotes, commas and braces, or send it as JSON.");
  };
  const switchView = (): void =>
    entered.text === undefined ? show({ text: textOf(entered.value) }) : showForm(entered.text);
  const submit = (): void => {
    const value = entered.text === undefined ? entered.value : valueIn(entered.text);
    const rounded = roundedNumber(value, initial);
    if (rounded === undefined) onSubmit(value);
    else
      refuse(`A number this large would be sent as ${rounded}, which may not be what you typed. Give a smaller one.`);
  };
  const switcher = hasForm && (
    <button type="button" class="link switcher" disabled={isOver} onClick={switchView}>
      {entered.text === undefined ? "Use JSON" : "Use the form"}
    </button>
  );
  return (
    <AnswerForm {...form} onSubmit={submit} extra={switcher}>
      {entered.text === undefined ? (
        <FieldView
          field={field}
          label={label}
          isRequired
          value={entered.value}
          onChange={(value) => setEntered({ value })}
          onResize={onResize}
        />
      ) : (
        <JsonBox label={label} schema={schema} text={entered.text} onInput={(text) => setEntered({ text })} />
      )}
    </AnswerForm>
  );
}

function JsonBox(props: {
  label: string;
  schema?: JsonSchema;
  text: string;
  onInput(text: string): void;
}): JSX.Element {
  const { label, schema, text, onInput } = props;
  const id = useId();
  const [rows] = useState(Math.min(16, Math.max(3, text.split("\n").length)));
  return (
    <>
      <div class="field">
        <label for={id}>{label}, as JSON</label>
        <textarea
          id={id}
          class="mono"
          rows={rows}
          spellcheck={false}
          required
          value={text}
          onInput={(event) => onInput(event.currentTarget.value)}
        />
      </div>
      {schema && <h3>It must fit</h3>}
      {schema && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and so must take the keyboard's focus.
        <div class="schema" tabIndex={0}>
          <JsonView value={schema} />
        </div>
      )}
    </>
  );
}

function textOf(value: unknown): string {
  return value === undefined ? "" : exactJson(value, 2);
}

/** Text that is not JSON is sent as text, and the server says whether it fits. */
function valueIn(text: string): unknown {
  const parsed = parseJson(text);
  return parsed === undefined ? text : parsed;
}
