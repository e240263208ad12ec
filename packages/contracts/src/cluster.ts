import type { Dispatcher } from "./dispatcher.ts";

/**
 * Carries messages to the other processes that share a store. Messages can be lost, so a reader must also poll the
 * store: the relay only makes it learn sooner.
 */
export interface Relay {
  /** `onGap` is called when messages may have been lost. */
  listen(listener: { onMessage(message: string): void; onGap(): void }): void;
  /** Sends a message to every other process. Never rejects. */
  send(message: string): Promise<void>;
  close(): Promise<void>;
}

/** A dispatcher that is shared by several processes, and gives each wake-up to one of them. */
export interface WorkQueue extends Dispatcher {
  close(): Promise<void>;
}

/** What a store must offer, as its `cluster` property, to serve several machines. */
export interface Cluster {
  relay(): Promise<Relay>;
  /** `concurrency` is how many wake-ups this process takes at once, and may be 0. */
  queue(options: { concurrency: number; onError(message: string): void }): Promise<WorkQueue>;
}
