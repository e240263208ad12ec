/** Whose data `runtime.erase` removes: a whole scope's, or that of one user. */
export type EraseOptions =
  | {
      /** The scope to erase, or the one that the user is in. */
      scope: string;
      /** The id of the one user to erase. Leave the key out to erase the whole scope: `undefined` is refused. */
      user?: string;
    }
  | {
      /** Erases a user whose runs have no scope. */
      unscoped: true;
      /** The id of that user. */
      user: string;
    };

/** How much one call of `runtime.erase` removed. */
export type Erased = {
  sessions: number;
  /** Top-level runs, as lists show them. Their children go with them. */
  runs: number;
  artifacts: number;
  /** The bytes of an attachment stay while another session of the scope has the same file. */
  attachments: number;
  memories: number;
};
