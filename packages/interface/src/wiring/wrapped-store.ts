import type { Store } from "@agent/contracts";
import { storeWith } from "./store-with.ts";

/**
 * The store without `searchRuns`, if it is a wrapper that has replaced a built-in store's `append` and only inherited
 * the search. Such a wrapper may be there to encrypt, and a store that searches is given runs' texts in the clear.
 */
export function withoutInheritedSearch(store: Store): Store {
  const answer: unknown = store.searchesFor?.(store.append) ?? true;
  if (answer === true) return store;
  // A wrapper that makes every method asynchronous gives a promise, which may reject.
  Promise.resolve(answer).catch(() => {});
  return storeWith(store, { searchRuns: undefined });
}
