// What the engines of one test share: the clock, randomness, ids and memory.
import * as kit from "@agent/test-kit";
import { onTestFinished } from "vitest";

let shared: object | undefined;

export function world(clockOptions = {}) {
  if (shared) return shared;
  const random = kit.seededRandom(1);
  shared = { clock: kit.fakeClock(clockOptions), random, ids: kit.seededIds(2), memory: kit.fakeMemory() };
  onTestFinished(() => {
    shared.clock.clear();
    shared = undefined;
  });
  return shared;
}

/** This test's clock. It skips ahead whenever every run is only waiting, unless the first call says otherwise. */
export const clock = (options = {}) => world(options).clock;
export const pass = (ms) => clock().pass(ms);
/** Lets everything happen that can happen without time passing. */
export const settle = () => pass(0);
/** For a tool or a model that takes this long. */
export const taking = (ms) => new Promise((resolve) => clock().after(ms, resolve, { keepsAlive: true }));
export const fakeStore = () => kit.fakeStore(clock());
export const fakeDispatcher = () => kit.fakeDispatcher(clock());
