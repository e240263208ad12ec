/**
 * Tells a process when a session has work to do. It holds no run state and need not be reliable: the runtime's periodic
 * sweep makes up for a lost wake-up, and an extra one does nothing.
 */
export interface Dispatcher {
  /**
   * Starts delivering wake-ups to `onWake`, which resolves once the session has been dealt with. Returns a function
   * that stops the deliveries. Passing on the `scope` that `wake` was given saves the runtime from looking it up.
   */
  listen(onWake: (session: string, scope?: string) => Promise<void>): () => void | Promise<void>;
  /**
   * Asks for the session to be woken at `at`, in Unix milliseconds, which may be in the past. The request may replace
   * an earlier one for the same session. `scope` is the session's, if it has one.
   */
  wake(session: string, at: number, scope?: string): void | Promise<void>;
}
