import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { folderWith, setUp, transcript } from "../../packages/interface/src/harness.fixture.ts";
import { builtins } from "../../packages/interface/src/index.ts";

const { calculator, fetchUrl, files, webSearch } = builtins;

const using = (name, input) => ({ calls: [{ name, input }] });
const resultsSeenBy = (model) =>
  transcript(model.requests.at(-1).messages).filter((line) => /^(result|error)/.test(line));
const writing = using("write_file", { path: "a.txt", content: "hi" });

async function serve(respond) {
  const server = createServer((_request, response) => respond(response));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  return `127.0.0.1:${server.address().port}`;
}

it("gives the model a result or a refusal, and goes on", async () => {
  const host = await serve((response) => response.end("A page."));
  const script = [
    using("calculator", { expression: "0.1 + 0.2" }),
    using("read_file", { path: "../x" }),
    using("fetch_url", { url: `http://${host}` }),
    "Done.",
  ];
  const tools = [calculator(), files({ root: folderWith() }), fetchUrl({ allow: [host], maxBytes: "100" })];
  const { run, model } = await setUp(script, { tools });
  expect(await run()).toMatchObject({ status: "done" });
  expect(resultsSeenBy(model)).toEqual([
    "result: 0.3",
    expect.stringMatching(/^error: .*outside the root/),
    expect.stringMatching(/^result: .*A page\./s),
  ]);
});

it("writes only once approved, unless the agent waives that", async () => {
  const root = folderWith();
  const { run, runtime } = await setUp([writing, "Done."], { tools: [files({ root })] });
  const { interrupts } = await run();
  expect(existsSync(join(root, "a.txt"))).toBe(false);
  await (await runtime.answer(interrupts[0].id, { type: "approve" })).outcome();
  expect(readFileSync(join(root, "a.txt"), "utf8")).toBe("hi");

  const waived = await setUp([writing, "Done."], { tools: [files({ root })], approvals: { write_file: false } });
  expect(await waived.run()).toMatchObject({ status: "done" });
});

it("asks again when the root has changed since approval was asked for", async () => {
  const first = await setUp([writing], { tools: [files({ root: folderWith() })] });
  const { interrupts } = await first.run();
  const root = folderWith();
  const { runtime } = await setUp([], { tools: [files({ root })] }, { store: first.store });
  const outcome = await (await runtime.answer(interrupts[0].id, { type: "approve" })).outcome();
  expect([outcome.status, existsSync(join(root, "a.txt"))]).toEqual(["paused", false]);
});

it("tries a search again after a rate limit, and keeps its key from the model", async () => {
  const apiKey = "a-key-for-this-test";
  const statuses = [429, 200];
  const results = [{ title: "Tea", url: "https://a.test", content: apiKey }];
  const host = await serve((response) => response.writeHead(statuses.shift()).end(JSON.stringify({ results })));
  const tools = [webSearch({ backend: "tavily", url: `http://${host}`, apiKey })];
  const { run, model } = await setUp([using("web_search", { query: "tea" }), "Done."], { tools });
  await run();
  expect(resultsSeenBy(model)).toEqual([expect.stringContaining("1. Tea")]);
  expect(resultsSeenBy(model)[0]).not.toContain(apiKey);
});

it("does not start with a missing root", async () => {
  const tools = [files({ root: join(folderWith(), "missing") })];
  await expect(setUp([], { tools })).rejects.toMatchObject({ code: "invalid_config" });
});
