/** One thing that is wrong with a session. */
export type Damage = {
  /** Index rows and snapshots can be rebuilt from the journal. The journal and blobs cannot. */
  part: "journal" | "index" | "snapshot" | "blob";
  message: string;
};

/** A session and what is wrong with it. At most 20 problems of each part are listed. */
export type DamagedSession = { session: string; scope?: string; problems: Damage[] };

/** What `runtime.verify` found. */
export type Verification = {
  /** Whether nothing is damaged, or no longer after a repair. */
  ok: boolean;
  /** How many sessions were checked. */
  sessions: number;
  /** What is wrong with the database itself, and is of no one session. */
  database: { message: string; nextStep: string }[];
  /** The sessions that are damaged now. */
  damaged: (DamagedSession & { nextStep: string })[];
  /** What a repair has put right. */
  repaired: DamagedSession[];
  /** Each check that was not made, and why. */
  unchecked: string[];
};

export type VerifyOptions = {
  /** Rebuilds damaged index rows and snapshots from the journals, which it never changes. Default: false. */
  repair?: boolean;
  /** Only this session. */
  session?: string;
  /** Only the sessions of this scope. */
  scope?: string;
  /** Is called after each session. */
  onProgress?(progress: { done: number; total: number; damaged: number }): void;
};
