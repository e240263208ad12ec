import type { Json } from "./json.ts";

/** Who a run is for, as your server knows them. Unlike a run's `data`, it never comes from that person's own request. */
export type User = {
  /** Names the user within a scope. */
  id: string;
  /** Such as `"staff"`. Permission rules can ask for one. */
  roles?: string[];
  /** Other facts that your server vouches for, such as a customer's plan. */
  attributes?: Json;
};

/**
 * The name under which a `LongTermMemory` keeps the memories of a scope, or of one user within it. A user's is the
 * scope, U+001F and the user's id. No scope holds a control character, so the two kinds of name never meet.
 */
export function memoryScope(scope = "", user?: string): string {
  return user === undefined ? scope : `${scope}\u001f${user}`;
}

/** The scope and user that a `memoryScope` stands for. Only the user's id is known from it. */
export function ownerOfMemories(name: string): { scope?: string; user?: User } {
  const [scope, id] = name.split("\u001f");
  return { scope: scope || undefined, user: id === undefined ? undefined : { id } };
}
