import { expect, it } from "vitest";
import { chatHistory } from "./history.ts";

const megabyte = "x".repeat(1_000_000);

/** The history of runs "0", "1" and so on, each of which replies a megabyte in each of its steps. */
function historyOf({ runs, steps }) {
  const turns = Array.from({ length: runs }, (_, at) => ({ runId: String(at), status: "done" }));
  async function read(take) {
    for (const { runId } of turns) {
      take({ type: "run.queued", runId, data: { input: [] } });
      for (let step = 0; step < steps; step++) {
        take({ type: "model.started", runId, data: {} });
        take({ type: "model.finished", runId, data: { text: megabyte, reasoning: "", calls: [] } });
      }
      take({ type: "run.finished", runId, data: { status: "done" } });
    }
  }
  return chatHistory({ turns, hasEarlier: false, read }, { sdk: 7, isCustomer: false }, true);
}

it("keeps the newest turns that fit, with a cursor for the rest", async () => {
  const { messages, nextCursor } = await historyOf({ runs: 7, steps: 6 });
  expect([messages.map(({ id }) => id).join(), nextCursor]).toEqual(["2,3,4,5,6", "2"]);
});

it("puts notes in place of the end of one reply that is too long", async () => {
  const { messages } = await historyOf({ runs: 1, steps: 12 });
  expect(JSON.stringify(messages).length).toBeLessThan(8_100_000);
  expect(messages[0].parts.at(-1).text).toContain("Left out");
});
