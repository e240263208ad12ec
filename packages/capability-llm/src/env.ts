/** Environment variables. They are passed in, never read from the process. */
export type Env = Record<string, string | undefined>;
