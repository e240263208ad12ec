import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient } from "redis";
import { describe, expect, it, onTestFinished } from "vitest";
import { eventually, launch, modelServer, project, root } from "./project.fixture.ts";

const server = ["redis-server", "valkey-server"].find((name) => spawnSync(name, ["--version"]).status === 0);

function socketPath() {
  const folder = mkdtempSync(join(tmpdir(), "belay-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return join(folder, "redis.sock");
}

async function startRedis() {
  if (!server) throw new Error("Install redis-server or valkey-server.");
  const path = socketPath();
  void launch(server, ["--port", "0", "--unixsocket", path, "--save", ""], { cwd: join(path, "..") });
  await eventually(() => expect(existsSync(path)).toBe(true));
  const redis = await createClient({ socket: { path } }).connect();
  onTestFinished(() => redis.destroy());
  await redis.set("stock:lamp", 5);
  return { path, stock: () => redis.get("stock:lamp") };
}

/** The example, with a model that makes these calls one by one and then answers with their results. */
async function example(calls) {
  const source = (name) => [name, readFileSync(join(root, "examples/redis", name))];
  const { belay, folder } = project(Object.fromEntries(["belay.yaml", "tools.ts"].map(source)));
  symlinkSync(join(root, "node_modules/redis"), join(folder, "node_modules/redis"), "junction");
  const { env, stop } = await modelServer((messages) => {
    const results = messages.filter(({ role }) => role === "tool").map(({ content }) => content);
    return results.length < calls.length ? [calls[results.length]] : results.join("\n");
  });
  const at = (path) => ({ cwd: folder, env: { ...env, REDIS_URL: `unix://${path}` } });
  return { belay: (path, ...args) => belay(args, at(path)), at, stop };
}

const reserve = (quantity, sku = "lamp") => ["reserve_stock", { sku, quantity }];

it("says what to do when Redis is down", async () => {
  const { belay } = await example([reserve(1)]);
  const { stdout } = await belay(socketPath(), "run", "go");
  expect(stdout).toContain("Redis cannot be reached (ENOENT). Start it, or set REDIS_URL.");
});

describe.skipIf(!server && process.env.BELAY_REQUIRE_SERVICES !== "1")("with Redis", () => {
  it("looks up and reserves stock, and never more than there is", async () => {
    const { path, stock } = await startRedis();
    const { belay } = await example([
      reserve(2),
      reserve(2),
      reserve(2),
      reserve(1, "x"),
      ["check_stock", { sku: "lamp" }],
    ]);
    const { code, stdout } = await belay(path, "run", "go");
    expect(stdout).toMatch(/leaving 3\.\n.*leaving 1\.\n.*Only 1 of lamp left.*\n.*no product "x".*\n1 of lamp left/);
    expect([code, await stock()]).toEqual([0, "1"]);
  });

  it("replays identically with the model's server stopped, and no Redis", async () => {
    const { belay, stop } = await example([reserve(2)]);
    await belay((await startRedis()).path, "run", "go", "--run-id", "r");
    stop();
    expect((await belay(socketPath(), "replay", "r", "--check")).stdout).toMatch(/^Identical: 2 requests/);
  });

  it("reserves once when the process dies before it hears Redis's reply", async () => {
    const { path, stock } = await startRedis();
    const lossy = createServer((client) => {
      const upstream = connect(path);
      client.on("error", () => {}).on("close", () => upstream.destroy());
      client.pipe(upstream).on("data", (reply) => reply.includes("reserved") || client.write(reply));
    }).listen(socketPath());
    onTestFinished(() => void lossy.close());

    const { belay } = await example([reserve(2)]);
    const first = belay(lossy.address(), "run", "go", "--run-id", "r");
    await eventually(async () => expect(await stock()).toBe("3"));
    first.child.kill("SIGKILL");
    await first;
    expect(await belay(path, "resume", "r")).toMatchObject({ code: 0, stdout: "Reserved 2 of lamp, leaving 3.\n" });
    expect(await stock()).toBe("3");
  });

  it("leaves no connection to keep a program alive", async () => {
    const { path } = await startRedis();
    const { at } = await example([reserve(1)]);
    const program = `import { createRuntime, loadConfig } from "belay-agent";
      const runtime = await createRuntime(await loadConfig());
      console.log((await (await runtime.start("warehouse", "go")).outcome()).output);
      await runtime.close();`;
    const result = await launch(process.execPath, ["--input-type=module", "-e", program], at(path));
    expect(result).toMatchObject({ code: 0, stdout: "Reserved 1 of lamp, leaving 4.\n" });
  });
});
