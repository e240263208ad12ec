import { expect, it } from "vitest";
import { calling, collect, setUp, toolOf } from "../harness.fixture.ts";
import { BelayError } from "../index.ts";
import { crashTest, scriptedModel } from "../testing.ts";
import { echo, vendor } from "../vendors/vendors.fixture.ts";

const outage = new BelayError("model_error", "It is down.", { class: "transient" });
const look = toolOf("look", "read", () => "ok");
const named = (id, script, price) => scriptedModel(script, { id, price });
const triedIn = async (run) =>
  (await collect(run.events()))
    .filter(({ type }) => type === "model.started")
    .map(({ data }) => data.model.split("/")[1]);

it("falls through to another vendor on a spent quota, and journals which model answered", async () => {
  const spent = (response) => response.writeHead(429).end('{"error":{"type":"insufficient_quota"}}');
  const first = await vendor("openai/gpt-unlisted", [spent]);
  const second = await vendor("anthropic/claude-haiku-4-5", [{ calls: [["look", { city: "Oslo" }]] }]);
  const run = await (await setUp([], { model: [first.model, second.model], tools: [echo("look")] })).start();
  expect(await triedIn(run)).toEqual(["gpt-unlisted", "claude-haiku-4-5", "claude-haiku-4-5"]);
  const stored = (await collect(run.events({ follow: false }))).map(({ data }) => data);
  expect(stored).toContainEqual(expect.objectContaining({ fallback: "anthropic/claude-haiku-4-5" }));
  expect(stored).toContainEqual(expect.objectContaining({ modelVersion: "claude-haiku-4-5-1" }));
  // The refused request cost nothing, whatever its price.
  expect((await run.outcome()).usage).toMatchObject({ modelCalls: 3, costUsd: expect.closeTo(0.00142, 6) });
});

it("gives each model its own retries, stays on the one that works, and starts the next run on the first", async () => {
  const model = [named("a", [outage, outage, "again"]), named("b", [outage, calling("look"), "ok"])];
  const { start } = await setUp([], { model, tools: [look], retry: { attempts: 2, baseMs: 1 } });
  expect(await triedIn(await start("go", { session: "s" }))).toEqual(["a", "a", "b", "b", "b"]);
  expect(await triedIn(await start("more", { session: "s" }))).toEqual(["a"]);
});

it("goes back to the first model when the fallback fails in a later step", async () => {
  const model = [named("a", [outage, "ok"]), named("b", [calling("look"), outage])];
  const run = await (await setUp([], { model, tools: [look], retry: { attempts: 1 } })).start();
  expect([await triedIn(run), (await run.outcome()).output]).toEqual([["a", "b", "b", "a"], "ok"]);
});

it("does not sit out a long wait, names every model when all fail, and resumes on the first", async () => {
  const later = new BelayError("rate_limited", "Wait.", { class: "transient", retryAfterMs: 3_600_000 });
  const { run, runtime } = await setUp([], { model: [named("a", [later, "ok"]), named("b", () => outage)] });
  const { error, runId } = await run();
  expect(error).toEqual({
    code: "model_error",
    message: 'It is down. Tried 4 times. Before it, "scripted/a" failed (rate_limited).',
  });
  expect((await (await runtime.resume(runId)).outcome()).output).toBe("ok");
});

it("does not hide a bad key behind a fallback, nor pass a limit for one", async () => {
  const spare = named("b", []);
  const refused = await setUp([], { model: [named("a", [new BelayError("auth_failed", "Bad key.")]), spare] });
  const limited = await setUp([], {
    model: [named("a", [outage]), spare],
    retry: { attempts: 1 },
    limits: { modelCalls: 1 },
  });
  expect([(await refused.run()).error.code, (await limited.run()).error.code, spare.requests]).toEqual([
    "auth_failed",
    "budget_exceeded",
    [],
  ]);
});

it("makes a write once through a fallback, wherever it crashes", async () => {
  const { crashes } = await crashTest(() => {
    let paid = 0;
    const spare = named("b", ({ messages }) => (messages.at(-1).role === "tool" ? "Paid." : calling("pay")));
    const tools = [toolOf("pay", "write", () => ++paid)];
    return {
      agent: { name: "a", model: [named("a", () => outage), spare], tools, retry: { attempts: 1 } },
      input: "go",
      assert: ({ outcome }) => expect([outcome.output, paid]).toEqual(["Paid.", 1]),
    };
  });
  expect(crashes).toBeGreaterThan(10);
});

it("falls through at once on an outage that the server says not to retry", async () => {
  const down = await vendor("openai/m", [(response) => response.writeHead(503, { "x-should-retry": "false" }).end()]);
  expect(await triedIn(await (await setUp([], { model: [down.model, named("b", ["ok"])] })).start())).toEqual([
    "m",
    "b",
  ]);
});
