const name = "belay.key";

/** A copy of the key, for a browser that refuses access to its storage. */
let remembered: string | undefined;

export function currentKey(): string | undefined {
  try {
    return remembered ?? sessionStorage.getItem(name) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Keeps the key until the tab closes, or forgets it. */
export function keepKey(key: string | undefined): void {
  remembered = key;
  try {
    if (key === undefined) sessionStorage.removeItem(name);
    else sessionStorage.setItem(name, key);
  } catch {
    // Without storage, the key lasts until the page is loaded again.
  }
}
