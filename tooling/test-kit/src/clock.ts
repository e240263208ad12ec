import type { Clock, Dispatcher } from "@agent/contracts";

export type FakeClock = Clock & {
  /** Moves time on by `ms`. All the work that can be done is done before each timer fires, and at the end. */
  pass(ms: number): Promise<void>;
  /** As `pass`, but work gets only one turn of the event loop after each timer, so timers can overtake it. */
  advance(ms: number): Promise<void>;
  /** Moves time on at once, as code that holds the thread for `ms` would. */
  jump(ms: number): void;
  /** Sets the time forward or back, as an operator would. Each timer still has as long to run. */
  shift(ms: number): void;
  /** The time without any shifts. */
  steadyNow(): number;
  timerCount(): number;
  /** Drops every timer, for the end of a test. */
  clear(): void;
};

type Timer = { at: number; callback(): void; keepsAlive: boolean };

/** Work counts as done once nobody has used the clock for this many turns of the event loop. */
const quietTurns = 12;

const nextTurn = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

/**
 * A clock that never really waits. When all work is waiting, and a timer that keeps the process alive is set, time skips to
 * the next timer. So a test can simply await a run that backs off or times out. A background timer, such as a sweep's,
 * fires only when something else moves time past it. With `skipsWaits: false`, only the test moves time.
 */
export function fakeClock({ skipsWaits = true } = {}): FakeClock {
  const timers = new Set<Timer>();
  let time = Date.UTC(2030, 0, 1);
  let shifted = 0;
  let uses = 0;
  let movers = 0;
  let isWatching = false;

  /** Fires the earliest timer that is due by `until`, and says whether there was one. */
  function fireNext(until: number): boolean {
    let next: Timer | undefined;
    for (const timer of timers) if (timer.at <= until && timer.at < (next?.at ?? Infinity)) next = timer;
    if (!next) return false;
    timers.delete(next);
    time = Math.max(time, next.at);
    uses++;
    next.callback();
    return true;
  }

  async function untilQuiet(): Promise<void> {
    for (let quiet = 0; quiet < quietTurns; ) {
      const before = uses;
      await nextTurn();
      fireNext(time);
      quiet = uses === before ? quiet + 1 : 0;
    }
  }

  async function skipWaits(): Promise<void> {
    if (isWatching || !skipsWaits) return;
    isWatching = true;
    for (;;) {
      await untilQuiet();
      if (movers > 0 || ![...timers].some(({ keepsAlive }) => keepsAlive)) break;
      fireNext(Infinity);
    }
    isWatching = false;
  }

  async function move(ms: number, letWork: () => Promise<void>): Promise<void> {
    movers++;
    await letWork();
    const until = time + ms;
    while (fireNext(until)) await letWork();
    time = Math.max(time, until);
    uses++;
    movers--;
    void skipWaits();
  }

  return {
    now() {
      uses++;
      return time + shifted;
    },
    after(ms, callback, { keepsAlive = true } = {}) {
      const timer = { at: time + Math.max(0, ms), callback, keepsAlive };
      timers.add(timer);
      uses++;
      void skipWaits();
      return () => void timers.delete(timer);
    },
    pass: (ms) => move(ms, untilQuiet),
    advance: (ms) => move(ms, nextTurn),
    jump(ms) {
      time += ms;
    },
    shift(ms) {
      shifted += ms;
    },
    steadyNow: () => time,
    timerCount: () => timers.size,
    clear: () => timers.clear(),
  };
}

/** Wakes sessions on the clock. As the real dispatcher does, it leaves a wake-up more than a minute away to the sweep. */
export function fakeDispatcher(clock: Clock): Dispatcher {
  const cancels = new Map<string, () => void>();
  let listener: ((session: string) => Promise<void>) | undefined;
  return {
    listen(onWake) {
      listener = onWake;
      return () => {
        listener = undefined;
        for (const cancel of cancels.values()) cancel();
      };
    },
    wake(session, at) {
      cancels.get(session)?.();
      const ms = at - clock.now();
      if (!listener || ms > 60_000) return;
      cancels.set(
        session,
        clock.after(ms, () => void listener?.(session), { keepsAlive: false }),
      );
    },
  };
}
