import type { ScopeCount } from "@agent/contracts";
import type { Scope } from "@agent/contracts/sharing";
import type { Hosted } from "@agent/interface/host";
import { Counter, Gauge, type Registry } from "prom-client";
import type { LimitName, LoadLimits } from "./access/load-limits.ts";

/** There may be a scope for each user, so only this many have a series for any one limit. */
const mostScopes = 50;

type Use = { open: LoadLimits["open"]; runs: ScopeCount[]; slots: ReturnType<Hosted["slots"]["use"]> };
type Labels = "limit" | "scope";

/** The metrics that name scopes: those that were refused most lately, and those that hold or wait for the most. */
export class ScopeMetrics {
  readonly #refusals: Counter<Labels>;
  readonly #held: Gauge<Labels>;
  readonly #waiting: Gauge<Labels>;
  /** For each limit, the scopes that have a series of refusals. The one that was refused longest ago comes first. */
  readonly #refused = new Map<LimitName, Set<string>>();

  constructor(registry: Registry) {
    const common = { labelNames: ["limit", "scope"] as const, registers: [registry] };
    this.#refusals = new Counter({ ...common, name: "belay_scope_refusals_total", help: "Refusals at a limit." });
    this.#held = new Gauge({ ...common, name: "belay_scope_held", help: "Places of a limit that a scope holds." });
    this.#waiting = new Gauge({ ...common, name: "belay_scope_waiting", help: "Work that waits for a slot." });
  }

  countRefusal(given: Scope, limit: LimitName): void {
    const [scope, refused] = [given ?? "", this.#refused.get(limit) ?? new Set<string>()];
    refused.delete(scope);
    this.#refused.set(limit, refused.add(scope));
    this.#refusals.inc({ limit, scope });
    const [oldest = ""] = refused;
    if (refused.size > mostScopes && refused.delete(oldest)) this.#refusals.remove({ limit, scope: oldest });
  }

  setUse({ open, runs, slots }: Use): void {
    this.#held.reset();
    this.#waiting.reset();
    const queued = runs.map(({ scope, count }) => [scope, count] as const);
    setLargest(this.#held, "queue", queued);
    for (const [limit, { byScope }] of Object.entries(open)) setLargest(this.#held, limit, byScope);
    for (const limit of ["sessions", "models", "tools"]) {
      const uses = slots.filter(({ kind }) => kind === limit);
      const counts = (of: "held" | "waiting"): [Scope, number][] => uses.map((use) => [use.scope, use[of]]);
      setLargest(this.#held, limit, counts("held"));
      setLargest(this.#waiting, limit, counts("waiting"));
    }
  }
}

/** Adds up each scope's counts, and gives a series to the scopes with the largest sums. */
function setLargest(gauge: Gauge<Labels>, limit: string, counts: Iterable<readonly [Scope, number]>): void {
  const sums = new Map<string, number>();
  for (const [scope = "", count] of counts) if (count > 0) sums.set(scope, (sums.get(scope) ?? 0) + count);
  for (const [scope, sum] of [...sums].sort(([, a], [, b]) => b - a).slice(0, mostScopes))
    gauge.set({ limit, scope }, sum);
}
