import { isRecord } from "@agent/contracts";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { revealed } from "../../text/hidden-characters.ts";
import { Prose } from "../../text/prose.tsx";
import { blankOf, canShow, type Field, jsonField, type Property } from "./fields.ts";
import { emptyOf, type InputProps, SingleInput } from "./single-input.tsx";

type Props = InputProps & { onResize(): void };

const yesOrNo = [
  { value: true, label: "Yes" },
  { value: false, label: "No" },
];

/** The controls for one value. A value that its field cannot show exactly is shown as JSON. */
export function FieldView(props: Props): JSX.Element {
  const [field] = useState((): Field => {
    const { field, value, isRequired } = props;
    // A checkbox would answer "no" for someone who has not chosen.
    if (field.type === "boolean" && isRequired && value === undefined)
      return { ...field, type: "choice", options: yesOrNo };
    return canShow(field, value) ? field : { ...field, type: "json" };
  });
  if (field.type === "group") return <Group {...props} properties={field.properties} />;
  return field.type === "list" ? <List {...props} item={field.item} /> : <SingleInput {...props} field={field} />;
}

function Group(props: Props & { properties: Property[] }): JSX.Element {
  const { field, label, value, isRequired, onChange, onResize } = props;
  // Whatever the value has beyond its schema would be sent too, so it is shown too.
  const [properties] = useState((): Property[] => {
    const known = new Set(props.properties.map(({ name }) => name));
    const others = Object.keys(isRecord(value) ? value : {}).filter((name) => !known.has(name));
    return [...props.properties, ...others.map((name) => ({ name, field: jsonField, isRequired: false }))];
  });
  const replace = (next: unknown): void => {
    onResize();
    onChange(next);
  };
  if (!isRecord(value)) {
    return (
      <Section {...props}>
        <Small
          label={`Add ${label}`}
          onClick={() => replace(blankOf({ ...field, isNullable: false, default: undefined }))}
        />
      </Section>
    );
  }
  return (
    <Section {...props}>
      {properties.map(({ name, field, isRequired }) => (
        <FieldView
          key={name}
          field={field}
          // The schema's author chose the title, so the name under which the value is sent is shown as well.
          label={revealed(
            field.title && field.title.toLowerCase() !== name.toLowerCase() ? `${field.title} (${name})` : name,
          )}
          isRequired={isRequired}
          value={Object.hasOwn(value, name) ? value[name] : undefined}
          onChange={(inner) => onChange({ ...value, [name]: inner })}
          onResize={onResize}
        />
      ))}
      {(!isRequired || field.isNullable) && (
        <Small label={`Leave out ${label}`} onClick={() => replace(emptyOf(props))} />
      )}
    </Section>
  );
}

function List(props: Props & { item: Field }): JSX.Element {
  const { item, label, value, onChange, onResize } = props;
  const items: unknown[] = Array.isArray(value) ? value : [];
  // An input keeps its own text, so it must stay with its item when an earlier one is removed.
  const [keys, setKeys] = useState(items.map((_, at) => at));
  const replace = (nextKeys: number[], nextItems: unknown[]): void => {
    onResize();
    setKeys(nextKeys);
    onChange(nextItems);
  };
  return (
    <Section {...props}>
      {keys.map((key, at) => (
        <div key={key} class="list-item">
          <FieldView
            field={item}
            label={`${label} ${at + 1}`}
            isRequired
            value={items[at]}
            onChange={(inner) => onChange(items.with(at, inner))}
            onResize={onResize}
          />
          <button
            type="button"
            aria-label={`Remove ${label} ${at + 1}`}
            onClick={() => replace(keys.toSpliced(at, 1), items.toSpliced(at, 1))}
          >
            Remove
          </button>
        </div>
      ))}
      <Small
        label={`Add to ${label}`}
        onClick={() => replace([...keys, (keys.at(-1) ?? 0) + 1], [...items, blankOf(item)])}
      />
    </Section>
  );
}

function Section({ field, label, children }: Props & { children: ComponentChildren }): JSX.Element {
  return (
    <fieldset class="stack">
      <legend>{label}</legend>
      {field.description && (
        <div class="muted small">
          <Prose text={field.description} />
        </div>
      )}
      {children}
    </fieldset>
  );
}

function Small({ label, onClick }: { label: string; onClick(): void }): JSX.Element {
  return (
    <button type="button" class="link" onClick={onClick}>
      {label}
    </button>
  );
}
