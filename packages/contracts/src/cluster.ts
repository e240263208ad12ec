import type { Dispatcher } from "./dispatcher.ts";

/** Carries messages to the other processes that share a store. It may lose some, so they only spare polling. */
export interface Relay {
  /** `onGap` is called when messages may have been lost. */
  listen(listener: { onMessage(message: string): void; onGap(): void }): void;
  /** Never rejects. */
  send(message: string): Promise<void>;
  close(): Promise<void>;
}

/** Gives each wake-up to one of the processes that listen. */
export interface WorkQueue extends Dispatcher {
  close(): Promise<void>;
}

/** What a store that serves several machines offers besides. */
export interface Cluster {
  relay(): Promise<Relay>;
  /** `concurrency` is how many wake-ups this process takes at once, and may be 0. */
  queue(options: { concurrency: number; onError(message: string): void }): Promise<WorkQueue>;
}
