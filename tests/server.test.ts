import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, it, onTestFinished } from "vitest";
import { cleanEnv, eventually, launch, modelServer, project, refunding, root, shopProject } from "./project.fixture.ts";

const serve = ["serve", "--port", "0"];
const refund = { agent: "shop", input: "Refund it", runId: "r" };

/** A server whose run has begun a tool that hangs until `release`. */
async function hangingIn(tool) {
  const shop = await shopProject(refunding);
  const flag = join(shop.folder, `hang-${tool}`);
  writeFileSync(flag, "");
  const server = await shop.stay(serve);
  await server.api("/v1/runs", refund);
  await eventually(() => expect(shop.read("ledger.txt")).toContain(tool));
  return { shop, server, release: () => rmSync(flag) };
}

it("finishes an accepted run after a kill, unasked", async () => {
  const { shop, server, release } = await hangingIn("look");
  server.child.kill("SIGKILL");
  await server.ended;
  release();
  const next = await shop.stay(serve);
  await eventually(() => expect(shop.read("ledger.txt")).toBe("look look refund "));
  await eventually(async () => expect(await next.api("/v1/runs/r")).toMatchObject({ output: "Result: refund done" }));
});

it("drains on SIGTERM: it refuses new runs, and ends the one that is going on and its stream", async () => {
  const { server, release } = await hangingIn("refund");
  const stream = await fetch(`${server.url}/v1/runs/r/events`);
  server.child.kill("SIGTERM");
  await eventually(async () => expect(await server.api("/healthz")).toEqual({ status: "draining" }));
  expect(await server.api("/v1/runs", { agent: "shop", input: "More" })).toMatchObject({ error: { code: "closed" } });
  release();
  expect(await stream.text()).toContain('"output":"Result: refund done"');
  expect((await server.ended).code).toBe(0);
});

it("refuses an address that others can reach without a key, a port in use, and a worker with no shared store", async () => {
  const shop = await shopProject(refunding);
  const { url } = await shop.stay(serve);
  for (const [args, code, words] of [
    [[...serve, "--host", "0.0.0.0"], 2, "BELAY_API_KEY"],
    [["serve", "--port", new URL(url).port], 1, "another --port"],
    [[...serve, "--no-worker", "--store", "memory"], 2, "SQLite or PostgreSQL"],
    [["worker", "--store", "memory"], 2, "SQLite or PostgreSQL"],
  ])
    expect(await shop.belay(args)).toMatchObject({ code, stderr: expect.stringContaining(words) });
});

it.each(["itself", "a worker"])(
  "takes in edited instructions, and keeps the old after a broken edit, when %s runs them",
  async (who) => {
    const { env } = await modelServer(([system]) => system.content);
    const { folder, stay } = project({
      "belay.yaml": "agents:\n  - { name: echo, model: auto, instructions: { file: echo.md } }\n",
      "echo.md": "First.",
    });
    const server = await stay(who === "itself" ? serve : [...serve, "--no-worker"], { env });
    const runner = who === "itself" ? server : await stay(["worker"], { env });
    const ask = async () => (await server.api("/v1/runs?wait=true", { agent: "echo", input: "Hi" })).output;
    const edit = async (text, news) => {
      writeFileSync(join(folder, "echo.md"), text);
      await eventually(() => expect(runner.output.stderr).toContain(news));
      return ask();
    };
    expect([await ask(), await edit("Second.", "Reloaded"), await edit("", "is empty")]).toEqual([
      "First.",
      "Second.",
      "Second.",
    ]);
  },
);

it.each(["legacy", { pin: "2026-07-28" }])(
  "offers its agents to a %j MCP client on stdio, which a tool's own output does not disturb",
  async (mode) => {
    const { folder, read } = await shopProject(refunding);
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    const problems = [];
    client.onerror = (error) => problems.push(error);
    const args = [join(root, "dist/belay.js"), "mcp"];
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args, cwd: folder, env: cleanEnv, stderr: "ignore" }),
    );
    onTestFinished(() => client.close());
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["shop", "belay_get_run"]);
    const { content } = await client.callTool({ name: "shop", arguments: { input: "Refund it" } });
    expect([content[0].text, read("ledger.txt"), problems]).toEqual(["Result: refund done", "look refund ", []]);
  },
);

it("loses no run and repeats no write when it is killed under load", async () => {
  const { code, stdout } = await launch(process.execPath, ["bench/load.mjs", "--runs=100", "--rounds=1"]);
  expect([code, JSON.parse(stdout)]).toMatchObject([
    0,
    { accepted: 200, brokenStreams: 0, lost: 0, unpaid: 0, repeated: 0 },
  ]);
}, 180_000);
