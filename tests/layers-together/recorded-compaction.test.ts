// GPT-4o as an airline agent, from tau-bench (sierra-research/tau-bench, MIT).
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { recordings, vendor } from "../../packages/capability-llm/src/vendors/vendors.fixture.ts";
import { textOf } from "../../packages/contracts/src/index.ts";
import { setUp } from "../../packages/interface/src/harness.fixture.ts";
import { tool } from "../../packages/interface/src/index.ts";
import { sizeOf } from "../../packages/orchestration/src/long-runs.fixture.ts";

const folder = recordings("tau-bench");
const contextWindow = 4_000;
const isWrite = (name) => /^(book|update|cancel|send|transfer)_/.test(name);

/** Replays one conversation through a strict fake, and gives the requests of its steps. */
async function replay(traj, fake, context) {
  const calls = traj.flatMap((message) => message.tool_calls ?? []).map((call) => call.function);
  const results = traj.filter(({ role }) => role === "tool");
  const writes = [];
  const tools = [...new Set(calls.map(({ name }) => name))].map((name) =>
    tool({
      name,
      description: name,
      input: { type: "object" },
      effect: isWrite(name) ? "write" : "read",
      execute(input) {
        if (isWrite(name)) writes.push(input);
        return results.shift()?.content ?? "";
      },
    }),
  );
  for (const { role, content, tool_calls } of traj) {
    if (role === "assistant")
      fake.steps.push({
        text: content ?? "",
        calls: (tool_calls ?? []).map(({ function: call }) => [call.name, JSON.parse(call.arguments)]),
      });
  }
  fake.steps.push("Goodbye.");

  const requests = [];
  const executor = (standard) => ({
    async execute(task, options) {
      if (task.kind === "model") requests.push({ ...task.input, writes: [...writes] });
      // The fake's counts are not those of these requests.
      return { ...(await standard.execute(task, options)), usage: { durationMs: 0 } };
    },
  });
  const agent = { model: fake.model, instructions: traj[0].content, tools, limits: { steps: 100 }, context };
  const { run, runtime } = await setUp([], agent, { executor });
  for (const { role, content } of traj)
    if (role === "user") expect((await run(content, { session: "s" })).status).toBe("done");
  await runtime.close();
  return requests;
}

it.skipIf(!folder)(
  "keeps every request of 100 recorded conversations valid and inside a small window",
  { timeout: 300_000 },
  async () => {
    const lines = readFileSync(join(folder, "gpt-4o-airline.jsonl"), "utf8").split("\n").filter(Boolean);
    const totals = { whole: 0, compacted: 0, requests: 0, largest: 0 };
    for (const { traj } of lines.map((line) => JSON.parse(line))) {
      const fake = await vendor("anthropic/claude-opus-5-5", [], { contextWindow });
      const whole = await replay(traj, fake, "everything");
      const compacted = await replay(traj, fake, { summarize: "rules" });
      expect([fake.refusals, compacted.length]).toEqual([[], whole.length]);
      for (const request of compacted) {
        expect(sizeOf(request)).toBeLessThan(contextWindow);
        const parts = request.messages.flatMap(({ content }) => content);
        const text = textOf(parts) + parts.map((part) => part.arguments).join();
        for (const { reservation_id: id = "" } of request.writes) expect(text).toContain(id);
      }
      totals.requests += whole.length;
      totals.largest = Math.max(totals.largest, ...whole.map(sizeOf));
      for (const [name, requests] of Object.entries({ whole, compacted }))
        totals[name] += requests.reduce((sum, request) => sum + sizeOf(request), 0);
    }
    console.log(totals);
    expect([lines.length, totals.compacted < totals.whole * 0.85]).toEqual([100, true]);
  },
);
