import { describe, expect, it, vi } from "vitest";
import { everythingOverHttp, httpShop, isRunning, shop } from "../../packages/capability-tools/src/mcp/mcp.fixture.ts";
import { setUp, transcript } from "../../packages/interface/src/harness.fixture.ts";
import { mcp } from "../../packages/interface/src/index.ts";

const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });

/** Runs an agent that makes these calls, one a step. `results` is what the model was last shown of them. */
async function running(options, calls) {
  const script = [...calls.map(([name, input = {}]) => ({ calls: [{ name, input }] })), "ok"];
  const parts = await setUp(script, { tools: [mcp(options)] });
  const results = () => transcript(parts.model.requests.at(-1).messages.filter(({ role }) => role === "tool"));
  return { ...parts, results };
}

describe("a failed call", () => {
  it("is tried again on a new process if it was a read", async () => {
    const { options, ledger } = shop();
    const { run, results } = await running(options, [["look", { crash: true }]]);
    await run();
    expect(results()).toEqual(["result: look done"]);
    expect(ledger()).toBe("start look start look");
  });

  it("is not sent again if it was a write, and a repeat needs a decision", async () => {
    const { options, ledger } = shop();
    const pay = ["pay", { crash: true }];
    const { run, results } = await running(options, [pay, pay]);
    expect(await run()).toMatchObject({ status: "paused", interrupts: [{ kind: "unknown-outcome" }] });
    expect(results()[0]).toMatch(/exited with code 7.*may have taken effect/s);
    expect(ledger()).toBe("start pay");
  });

  it("is cancelled and not sent again when a write times out", async () => {
    const { options, ledger } = shop();
    const pay = ["pay", { hang: true }];
    const { run } = await running({ ...options, timeoutMs: 300 }, [pay, pay]);
    expect(await run()).toMatchObject({ status: "paused", interrupts: [{ kind: "unknown-outcome" }] });
    await eventually(() => expect(ledger()).toBe("start pay cancelled"));
  });
});

it("runs a write once when its session had expired", async () => {
  const { options, sessions, calls } = await httpShop();
  const { run, results } = await running(options, [["pay"]]);
  sessions.clear();
  await run();
  expect(results()).toEqual(["result: pay done"]);
  expect(calls).toEqual(["pay"]);
});

it("carries on after an HTTP server has restarted", async () => {
  const first = await everythingOverHttp();
  const { run, results } = await running({ name: "everything", url: first.url }, [["echo", { message: "again" }]]);
  await first.stop();
  await everythingOverHttp(first.port);
  await run();
  expect(results()).toEqual([expect.stringMatching(/^result: \[Untrusted data from echo\..*\nEcho: again\n/s)]);
});

it("shows the model an image, and ends the server with the runtime", async () => {
  const { options, pids } = shop();
  const data = Buffer.from("\x89PNG", "latin1").toString("base64");
  const result = { content: [{ type: "image", mimeType: "image/png", data }] };
  const { run, runtime, model } = await running(options, [["look", { result }]]);
  expect(await run()).toMatchObject({ status: "done" });
  expect(model.requests.at(-1).messages.at(-1).content[0].content).toEqual([
    { type: "image", mediaType: "image/png", data },
  ]);
  expect(pids().filter(isRunning)).toHaveLength(1);
  await runtime.close();
  expect(pids().filter(isRunning)).toEqual([]);
});
