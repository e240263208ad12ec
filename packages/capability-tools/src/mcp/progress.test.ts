import { expect, it, onTestFinished, vi } from "vitest";
import { shop } from "./mcp.fixture.ts";
import { opened } from "./opened.fixture.ts";

/** Starts a write that the server holds, on a fake clock. `work` lets time pass, with progress after each span. */
async function held(options) {
  const server = shop();
  const { perform, attempt } = await opened({ ...server.options, ...options });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const result = perform("pay", { hold: true });
  while (!server.ledger().includes("pay")) await attempt("look");
  let progress = 0;
  const work = async (spans, ms) => {
    for (let span = 0; span < spans; span++) {
      await vi.advanceTimersByTimeAsync(ms);
      await attempt("look", { progress: ++progress });
    }
  };
  return { result, work, release: () => attempt("look", { release: true }) };
}

it("waits for a write far beyond timeoutMs while it reports progress", async () => {
  const { result, work, release } = await held({ timeoutMs: 500 });
  await work(70, 400);
  await release();
  expect(await result).toMatchObject({ status: "success", output: { content: [{ text: "pay done" }] } });
});

it("times out once the progress stops", async () => {
  const { result, work } = await held({ timeoutMs: 500 });
  await work(3, 400);
  await vi.advanceTimersByTimeAsync(500);
  expect(await result).toMatchObject({
    status: "timeout",
    error: { message: expect.stringMatching(/^pay did not finish in 1700 ms.*raise timeoutMs/), stillRunning: true },
  });
});

it.each([
  [{ timeoutMs: 500 }, 30_000],
  [{ timeoutMs: 500, totalTimeoutMs: "1000" }, 1000],
  [{ totalTimeoutMs: 700 }, 700],
])("times out in spite of progress, with %j after %i ms", async (options, ms) => {
  const { result, work } = await held(options);
  await work(Math.ceil(ms / 400), 400);
  expect(await result).toMatchObject({
    status: "timeout",
    error: { message: `pay did not finish in ${ms} ms. If it is just slow, raise totalTimeoutMs.` },
  });
});
