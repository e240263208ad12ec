import { expect, it } from "vitest";
import { patterns, world } from "../patterns.fixture.ts";
import { crashTest } from "../testing.ts";

it.each(Object.keys(patterns))(
  "repeats no finished model call or write, wherever it crashes: %s",
  async (name) => {
    const { crashes } = await crashTest(() => {
      const own = world();
      const [agent, output, writes, replies] = patterns[name](own);
      return {
        agent,
        input: "go",
        answer: ({ kind }) => (kind === "question" ? { type: "reply", value: "yes" } : undefined),
        assert({ outcome }) {
          expect(outcome).toMatchObject({ status: "done", output, interrupts: [] });
          expect(own.writes.sort()).toEqual(writes);
          expect(own.requests()).toBe(replies);
          // Only calls that were in flight are made again, and no pattern here has more than three.
          expect(outcome.usage.modelCalls).toBeLessThanOrEqual(replies + 3);
        },
      };
    });
    expect(crashes).toBeGreaterThan(15);
  },
  120_000,
);
