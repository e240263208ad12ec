import { useState } from "preact/hooks";

/** What has been entered on one card, by the name of each part. */
export type Draft = Map<string, unknown>;

/** They last while the page does, so that a look at the conversation or a new filter loses nothing. */
const drafts = new Map<string, Draft>();

export function draftOf(caller: string, interrupt: string): Draft {
  const key = JSON.stringify([caller, interrupt]);
  const draft = drafts.get(key) ?? new Map();
  drafts.set(key, draft);
  return draft;
}

/** As `useState`, but a component that is mounted again starts from the value that it last set. */
export function useDraft<T>(draft: Draft, name: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(draft.has(name) ? (draft.get(name) as T) : initial);
  const set = (next: T): void => {
    draft.set(name, next);
    setValue(next);
  };
  return [value, set];
}
