import type { Dispatcher, Logger, Relay } from "@agent/contracts";
import type { DriverContext } from "../driver/context.ts";
import type { Bus } from "./bus.ts";

/** Logs a failure in the background, where there is no caller to throw to. */
export type Report = (message: string, fields: Record<string, unknown>) => void;

/** What the parts of one engine share. */
export type EngineContext = DriverContext & {
  bus: Bus;
  dispatcher: Dispatcher;
  /** Set if other processes tell this one of their appends, so that the store need seldom be polled. */
  relay?: Relay;
  report: Report;
  logger?: Logger;
  /** How many sessions this process drives at once. */
  mostSessions: number;
  /**
   * If true, this process gives the runs that it is asked for to the dispatcher, and drives a session only when the
   * dispatcher or the sweep wakes it.
   */
  handsOver: boolean;
  /** Throws `closed` once the engine has begun to close. */
  assertOpen(): void;
};
