import type { Store } from "@agent/contracts";

/**
 * The store without `searchRuns`, if it is a wrapper that has replaced a built-in store's `append` and only inherited
 * the search. Such a wrapper may be there to encrypt, and a store that searches is given runs' texts in the clear.
 */
export function withoutInheritedSearch(store: Store): Store {
  if (!store.searchesFor || store.searchesFor(store.append) === true) return store;
  return new Proxy({} as Store, {
    get(_, name: keyof Store) {
      const member = name === "searchRuns" ? undefined : store[name];
      return typeof member === "function" ? member.bind(store) : member;
    },
  });
}
