import { Shares } from "@agent/contracts/sharing";
import { Registry } from "prom-client";
import { expect, it } from "vitest";
import { ScopeMetrics } from "./scope-metrics.ts";

it("has few series however many scopes there are, and among them the scope that floods", async () => {
  const registry = new Registry();
  const metrics = new ScopeMetrics(registry);
  const runs = Array.from({ length: 1_000 }, (_, at) => ({ scope: `user${at}`, count: 1 }));
  for (const [at, { scope }] of runs.entries()) {
    metrics.countRefusal(scope, "queue");
    if (at >= 500) metrics.countRefusal("flood", "queue");
  }
  const open = { streams: new Shares(), openRequests: new Shares() };
  metrics.setUse({ open, runs: [...runs, { scope: "flood", count: 9 }], slots: [] });
  const series = (await registry.metrics()).match(/^belay_.*/gm);
  expect(series).toHaveLength(100);
  expect(series.filter((line) => line.includes("flood"))).toEqual([
    'belay_scope_refusals_total{limit="queue",scope="flood"} 500',
    'belay_scope_held{limit="queue",scope="flood"} 9',
  ]);
});
