import { textOf } from "@agent/contracts";
import { beforeEach, describe, expect, it, vi } from "vitest";
import { calling, fakeClock, pass, setUp, toolOf, transcript } from "../harness.fixture.ts";
import { BelayError } from "../index.ts";

it("passes every model and tool call through the executor as plain data", async () => {
  const crossed = [];
  let inside = 0;
  const executor = (standard) => ({
    async execute(task, options) {
      inside++;
      const result = JSON.parse(JSON.stringify(await standard.execute(JSON.parse(JSON.stringify(task)), options)));
      inside--;
      crossed.push({ task, result });
      return result;
    },
  });
  const within = (value) => () => (inside === 1 ? value : new Error("called around the executor"));
  const script = [new BelayError("outage", "503", { class: "transient" }), calling(["look", 1]), "ok"].map(within);
  const { run } = await setUp(script, { tools: [toolOf("look", "read", within("seen"))] }, { executor });
  const { runId, session, output } = await run();

  expect(output).toBe("ok");
  expect(crossed.map(({ task, result }) => [task.action ?? task.kind, task.attempt, result.status].join())).toEqual([
    "model,1,failure",
    "model,2,success",
    "prepare,1,success",
    "execute,1,success",
    "model,1,success",
  ]);
  expect(crossed[3].result.output.content).toEqual([{ type: "text", text: "seen" }]);
  for (const { task, result } of crossed) {
    expect(task).toMatchObject({
      traceId: crossed[0].task.traceId,
      retry: { attempts: 4 },
      contextRef: { session, runId },
    });
    expect(result).toMatchObject({ taskId: task.id, usage: { durationMs: expect.any(Number) } });
  }
});

it("takes an executor that replaces the standard one", async () => {
  const output = { type: "reply", content: [{ type: "text", text: "from afar" }], finish: "stop" };
  const execute = async (task) => ({ taskId: task.id, status: "success", output, usage: { durationMs: 1 } });
  expect((await (await setUp([], {}, { executor: { execute } })).run()).output).toBe("from afar");
});

it("takes a user's parser and registry", async () => {
  class Registry {
    #look = toolOf("look", "read", () => "seen");
    list = () => [this.#look];
    get(name) {
      return name === "look" ? this.#look : undefined;
    }
  }
  const parser = {
    parse({ content }) {
      const name = /^CALL (\w+)/.exec(textOf(content))?.[1];
      return { content: name ? [{ type: "call", name, arguments: "{}" }] : content };
    },
  };
  const { run, model } = await setUp(["CALL look", "ok"], { tools: new Registry(), parser });
  await run();
  expect(transcript(model.requests[1].messages)).toEqual(["user: go", "assistant: look{}", "result: seen"]);
});

it.each([
  [async () => "hello", "invalid_reply"],
  [async () => ({ content: [{ type: "call", name: "t", arguments: {} }] }), "invalid_reply"],
  [() => Promise.reject(new TypeError("oops")), "model_threw"],
])("fails clearly on a user's model that breaks its contract (%#)", async (generate, code) => {
  const { run } = await setUp([], { model: { provider: "own", id: "m", generate } });
  expect((await run()).error.code).toBe(code);
});

it("gives a user's logger one record for each model and tool call, and survives its throwing", async () => {
  const records = [];
  const at = (level) => (fields, message) => {
    records.push({ level, message, ...fields });
    throw new Error("the logger broke");
  };
  const logger = Object.fromEntries(["debug", "info", "warn", "error"].map((level) => [level, at(level)]));
  const { start } = await setUp(
    [calling("look", "absent"), "ok"],
    { tools: [toolOf("look", "read", () => "private")] },
    { logger },
  );
  const run = await start();
  expect((await run.outcome()).status).toBe("done");
  expect(records.map(({ level, message, tool }) => [level, message, tool].join())).toEqual([
    "info,model call,",
    "warn,tool call,absent",
    "info,tool call,look",
    "info,model call,",
  ]);
  const { traceId } = await run.info();
  for (const record of records)
    expect(record).toMatchObject({ layer: "capability", component: expect.any(String), traceId });
  expect(JSON.stringify(records)).not.toContain("private");
});

it("writes nothing unless asked to", async () => {
  const writes = [vi.spyOn(process.stdout, "write"), vi.spyOn(process.stderr, "write")];
  await (await setUp([new Error("boom")])).run();
  expect(writes.flatMap((spy) => spy.mock.calls)).toEqual([]);
  vi.restoreAllMocks();
});

describe("timers", () => {
  beforeEach(fakeClock);

  const day = 86_400_000;

  async function waiting(approvalTimeoutMs, runtimeOptions) {
    const pay = vi.fn();
    const agent = { tools: [toolOf("pay", "write", pay, { needsApproval: true })], approvalTimeoutMs };
    const world = await setUp([calling("pay"), "ok"], agent, runtimeOptions);
    const run = await world.start("go", { runId: "r", session: "s" });
    const [interrupt] = (await run.outcome()).interrupts;
    return { ...world, run, pay, agent, interrupt, status: async () => (await run.info()).status };
  }

  it("takes a user's dispatcher", async () => {
    const [wake, stop] = [vi.fn(), vi.fn()];
    const listen = vi.fn(() => stop);
    const { status, runtime, interrupt } = await waiting(day, { dispatcher: { listen, wake }, sweepMs: false });
    await pass(day);
    expect([wake.mock.calls, await status()]).toEqual([[["s", Date.parse(interrupt.expiresAt)]], "paused"]);
    await listen.mock.calls[0][0]("s");
    await runtime.close();
    expect([stop.mock.calls.length, vi.getTimerCount()]).toEqual([1, 0]);
  });
});
