import type { Store } from "@agent/contracts";

/**
 * The store with some methods replaced, or taken away by `undefined`. A user's store may be an instance of a class,
 * whose methods cannot be spread and need their own `this`.
 */
export function storeWith(store: Store, replaced: Partial<Store>): Store {
  return new Proxy({} as Store, {
    get(_, name: keyof Store) {
      const member = Object.hasOwn(replaced, name) ? replaced[name] : store[name];
      return typeof member === "function" ? member.bind(store) : member;
    },
  });
}
