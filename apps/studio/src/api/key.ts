const name = "belay.key";

/** For a browser that refuses storage. */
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
    // It then lasts until the page is loaded again.
  }
}
