import { exactJson, isSameJson, parseJson } from "@agent/contracts";
import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { revealed } from "../../text/hidden-characters.ts";
import { Prose } from "../../text/prose.tsx";
import type { Field } from "./fields.ts";

/** A `value` of undefined is one that is left out. */
export type InputProps = {
  field: Field;
  label: string;
  isRequired: boolean;
  value: unknown;
  onChange(value: unknown): void;
};

/** The value of a field that has been emptied. */
export function emptyOf({ field, isRequired }: InputProps): null | undefined {
  return isRequired && field.isNullable ? null : undefined;
}

/** One labelled control. */
export function SingleInput(props: InputProps): JSX.Element {
  const { field, label, isRequired } = props;
  const id = useId();
  const isOptional = (!isRequired || field.isNullable) && field.type !== "boolean";
  const hint = [isOptional && "Optional.", field.type === "json" && "As JSON.", field.description].filter(Boolean);
  const shared = { id, "aria-describedby": hint.length > 0 ? `${id}-hint` : undefined };
  return (
    <div class={field.type === "boolean" ? "field tick" : "field"}>
      <label for={id}>{label}</label>
      <Control {...props} shared={shared} />
      {hint.length > 0 && (
        <div id={`${id}-hint`} class="muted small">
          <Prose text={hint.join(" ")} />
        </div>
      )}
    </div>
  );
}

/** A box keeps its own text, since "1." or half-typed JSON is no value. Its size never changes by itself. */
function Control(props: InputProps & { shared: { id: string } }): JSX.Element {
  const { field, isRequired, value, onChange, shared } = props;
  const [first] = useState(() => textOf(field, value));
  const [wasEmptyText] = useState(value === "");
  const required = isRequired && !field.isNullable;
  const empty = emptyOf(props);
  const placeholder = revealed(textOf(field, field.default));
  const rows = Math.min(
    12,
    first.split("\n").reduce((sum, line) => sum + Math.max(1, Math.ceil(line.length / 45)), 0),
  );
  switch (field.type) {
    case "boolean":
      return (
        <input
          {...shared}
          type="checkbox"
          checked={(value ?? field.default) === true}
          onInput={(event) => onChange(event.currentTarget.checked)}
        />
      );
    case "choice":
      return (
        <select
          {...shared}
          required={required}
          onChange={({ currentTarget: { selectedIndex } }) =>
            onChange(selectedIndex === 0 ? empty : field.options[selectedIndex - 1]?.value)
          }
        >
          <option value="">{required ? "Choose…" : "None"}</option>
          {field.options.map((option, at) => (
            <option key={at} selected={value !== undefined && isSameJson(option.value, value)}>
              {revealed(option.label)}
            </option>
          ))}
        </select>
      );
    case "number":
      return (
        <input
          {...shared}
          type="number"
          step={field.isInteger ? 1 : "any"}
          min={field.min}
          max={field.max}
          required={required}
          placeholder={placeholder}
          defaultValue={first}
          onInput={({ currentTarget }) => onChange(currentTarget.value === "" ? empty : currentTarget.valueAsNumber)}
        />
      );
    case "text":
      return (
        <textarea
          {...shared}
          dir="auto"
          rows={rows}
          required={required && !wasEmptyText}
          placeholder={placeholder}
          defaultValue={first}
          onInput={({ currentTarget }) => onChange(currentTarget.value || (required || wasEmptyText ? "" : empty))}
        />
      );
    default:
      return (
        <textarea
          {...shared}
          class="mono"
          rows={rows}
          spellcheck={false}
          required={required}
          defaultValue={first}
          onInput={({ currentTarget: box }) => {
            const isEmpty = box.value.trim() === "";
            const parsed = isEmpty ? empty : parseJson(box.value);
            box.setCustomValidity(isEmpty || parsed !== undefined ? "" : "This is not JSON. Text needs double quotes.");
            onChange(parsed);
          }}
        />
      );
  }
}

function textOf({ type }: Field, value: unknown): string {
  if (value === undefined || (value === null && type !== "json")) return "";
  return type === "text" ? String(value) : exactJson(value, 2);
}
