import type { Effect } from "./tool.ts";
import type { User } from "./user.ts";

// What the server and the Studio share, besides runs and their events.

/**
 * What a caller may do. `run` allows starting, cancelling, resuming and forking runs. `admin` includes all the others,
 * and also allows raising limits and deleting. `delegate` allows naming a run's `user` in a request's body. `chat` is for
 * a customer: it reaches only the sessions of the caller's `user`, and sees only what was said in them.
 */
export type Permission = "run" | "read" | "answer" | "admin" | "chat" | "delegate";

/**
 * Who has sent a request to the server, and what they may do. A caller with no `scope` reaches the runs of every scope.
 * The runs that it starts are for its `user`.
 */
export type Caller = { name: string; scope?: string; user?: User; can: readonly Permission[] };

export type AgentInfo = {
  name: string;
  description?: string;
  kind: "agent" | "flow";
  tools: { name: string; description: string; effect: Effect }[];
};

/** `nextCursor` is null on the last page. */
export type Page<Item> = { items: Item[]; nextCursor: string | null };
