/** A session's scope. All work that has none shares a limit as if it were one more scope. */
export type Scope = string | undefined;

/** Limits for each scope: `perScope` for all of them, and `scopes` for those that differ, by name. */
export type ScopeLimits<Name extends string> = {
  /** The most that any one scope may have. It does not apply to work that has no scope. Default: its fair share. */
  perScope?: Partial<Record<Name, number>>;
  /** Overrides of `perScope`, by the scope's name. */
  scopes?: Record<string, Partial<Record<Name, number>>>;
};

/** The limit of this name that is configured for the scope, or else infinity. */
export function ownLimit<Name extends string>(limits: ScopeLimits<Name>, name: Name, scope: Scope): number {
  if (scope === undefined) return Infinity;
  const { perScope, scopes } = limits;
  return (scopes && Object.hasOwn(scopes, scope) ? scopes[scope]?.[name] : undefined) ?? perScope?.[name] ?? Infinity;
}

/**
 * A limit as it applies to one scope. `total` is for all scopes together, and `own` for this one. `isShared` is false
 * while no scope is in use, and then nothing is kept in reserve.
 */
export type SharedLimit = { total: number; own: number; isShared: boolean };

/** A limit of one place cannot be shared, so it gains a second. No scope can take both. */
export function sharedSize(total: number, isShared: boolean): number {
  return isShared ? Math.max(2, total) : total;
}

/**
 * Counts how many places of a limit each scope holds, and decides whether a scope may take another.
 *
 * A place cannot be taken back, and may be held for minutes, so about a tenth of them are kept in reserve. The rest go
 * to whoever asks. The scope that holds the most gets none of the reserve. The others may use half of it, so that they
 * catch up as places are freed. The last half goes only to scopes that hold little, and the last place only to a scope
 * that holds nothing.
 */
export class Shares {
  readonly #held = new Map<Scope, number>();
  #used = 0;

  /** How many places are held in all. */
  get used(): number {
    return this.#used;
  }

  /** The scopes that hold a place, each with how many it holds. */
  get byScope(): ReadonlyMap<Scope, number> {
    return this.#held;
  }

  heldBy(scope: Scope): number {
    return this.#held.get(scope) ?? 0;
  }

  /** Records that the scope has taken places, or with a negative count that it has given some up. */
  add(scope: Scope, count: number): void {
    const before = this.heldBy(scope);
    const after = Math.max(0, before + count);
    this.#used += after - before;
    if (after > 0) this.#held.set(scope, after);
    else this.#held.delete(scope);
  }

  hasRoom(scope: Scope, { total, own, isShared }: SharedLimit): boolean {
    const [held, free] = [this.heldBy(scope), total - this.#used];
    if (free <= 0 || held >= own) return false;
    const reserve = total < 10 ? 1 : Math.max(2, Math.ceil(total / 10));
    if (!isShared || held === 0 || free > reserve || held < free / 4) return true;
    return free > Math.ceil(reserve / 2) && this.#someHoldMoreThan(held + 1);
  }

  #someHoldMoreThan(count: number): boolean {
    for (const held of this.#held.values()) if (held > count) return true;
    return false;
  }
}
