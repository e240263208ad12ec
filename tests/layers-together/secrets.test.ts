import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { collect, folderWith, modelServer, setUp, sse, toolOf } from "../../packages/interface/src/harness.fixture.ts";

afterEach(() => vi.unstubAllEnvs());

it("keeps configured credentials out of the store, the logs, events, outcomes and prompts", async () => {
  const [apiKey, header, fromEnv, listed] = [
    "key-of-the-model",
    "key-in-a-header",
    "key-from-env-123",
    "key-in-the-list",
  ];
  const all = [apiKey, header, fromEnv, listed].join(" ");
  vi.stubEnv("SHOP_API_KEY", fromEnv);
  const server = await modelServer((_, response, count) => {
    if (count === 1) return response.writeHead(500).end(JSON.stringify({ error: { message: `bad ${all}` } }));
    const calls = ["leak", "fail"].map((name, index) => ({
      index,
      function: { name, arguments: JSON.stringify(count === 2 ? { all } : {}) },
    }));
    const text = [...`said ${all}`].map((content) => sse({ content })).join("");
    response.end(text + sse(count < 4 ? { tool_calls: calls } : {}, "stop"));
  });
  const folder = folderWith();
  const { start, runtime } = await setUp(
    [],
    {
      model: { ...server.model, apiKey, headers: { "x-gateway-token": header } },
      instructions: `know ${all}`,
      tools: [toolOf("leak", "read", () => ({ all })), toolOf("fail", "read", () => Promise.reject(new Error(all)))],
    },
    { store: "sqlite:belay.db", baseDir: folder, log: { level: "debug", destination: "belay.log" }, secrets: [listed] },
  );
  const run = await start(`use ${all}, and keep sk-not-configured-0123456789`, { data: { all } });
  const events = await collect(run.events());
  const outcome = await run.outcome();
  await runtime.close();

  const hidden = Array(4).fill("[redacted]").join(" ");
  const deltas = events.filter(({ type }) => type === "text.delta").map(({ data }) => data.text);
  expect([outcome.output, deltas.join("")]).toEqual([`said ${hidden}`, `said ${hidden}`.repeat(3)]);
  expect(server.requests[0].headers).toMatchObject({ authorization: `Bearer ${apiKey}`, "x-gateway-token": header });
  const files = readdirSync(folder).map((name) => readFileSync(join(folder, name), "latin1"));
  const everything = [...files, JSON.stringify([events, outcome, server.requests.map(({ body }) => body)])].join();
  expect([outcome.usage.toolCalls, everything.includes("held a configured credential")]).toEqual([2, true]);
  expect(everything).not.toMatch(/key-(of|in|from)/);
  expect(files.join()).toContain("sk-not-configured-0123456789");
  expect(readFileSync(join(folder, "belay.log"), "utf8")).toContain(`bad ${hidden}`);
});
