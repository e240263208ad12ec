import type { ComponentChildren, JSX } from "preact";
import type { Resource } from "../api/use-resource.ts";
import { revealed } from "../text/hidden-characters.ts";
import { Icon, type IconName } from "./icon.tsx";

export function Empty(props: { icon: IconName; title: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <Icon name={props.icon} />
      <h2>{props.title}</h2>
      {props.children}
    </div>
  );
}

export function Problem({ message, retry }: { message?: string; retry?: () => void }): JSX.Element | null {
  if (message === undefined) return null;
  return (
    <div class="notice bad" role="alert">
      <Icon name="alert" />
      <p>{revealed(message)}</p>
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

/**
 * Shows a resource once it has loaded. After an error, the last value stays in view. An unreachable server is reported
 * by the connection banner, and not here. For a list with no items, `empty` is shown in place of the children.
 */
export function Loaded<Value>(props: {
  resource: Resource<Value>;
  empty?: ComponentChildren;
  children: (value: Value) => ComponentChildren;
}): JSX.Element {
  const { value, error, reload } = props.resource;
  const message = error?.status === 0 ? undefined : error?.message;
  const isEmpty = Array.isArray(value) && value.length === 0;
  return (
    <>
      <Problem message={message} retry={reload} />
      {value !== undefined && (isEmpty ? props.empty : props.children(value))}
      {value === undefined && !message && <p class="loading">Loading…</p>}
    </>
  );
}

export function More({ onClick, label = "Show more" }: { onClick?: () => void; label?: string }): JSX.Element | null {
  if (!onClick) return null;
  return (
    <button type="button" class="more" onClick={onClick}>
      {label}
    </button>
  );
}
