import type { Effect } from "./tool.ts";

// What the server and the Studio share, besides runs and their events.

/** `run` starts, cancels, resumes and forks. `admin` has all the others, and may raise limits and delete. */
export type Permission = "run" | "read" | "answer" | "admin";

/** Who is asking. With no `scope`, they reach every scope's runs. */
export type Caller = { name: string; scope?: string; can: readonly Permission[] };

export type AgentInfo = {
  name: string;
  description?: string;
  kind: "agent" | "flow";
  tools: { name: string; description: string; effect: Effect }[];
};

/** `nextCursor` is null on the last page. */
export type Page<Item> = { items: Item[]; nextCursor: string | null };
