// An application that bundles Belay with esbuild, and is then run in a folder of its own.
import { mkdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { describe, expect, it } from "vitest";
import { describeOnPostgres } from "../packages/infra/src/postgres/postgres.fixture.ts";
import { folderWith, launch, project, root } from "./project.fixture.ts";

const app = `import { once } from "node:events";
import { createServer, get } from "node:http";
import { agent, builtins, createRuntime, loadConfig, tool } from "belay-agent";
import { createApp } from "belay-agent/server";
import { scriptedModel } from "belay-agent/testing";

const echo = tool({ name: "echo", description: "", input: { type: "object" }, effect: "read", execute: () => "echoed" });

async function resultOf(tools, call, options) {
  const last = ({ messages }) => messages.at(-1).content[0].content[0].text;
  const model = scriptedModel([{ calls: [call] }, last]);
  const runtime = await createRuntime({ agents: [agent({ name: "a", model, tools })], ...options });
  const { output } = await (await runtime.start("a", "go")).outcome();
  await runtime.close();
  return output;
}

const parts = {
  memory: () => resultOf([echo], { name: "echo" }, { log: { destination: "log.jsonl" } }),
  calculator: () => resultOf([builtins.calculator()], { name: "calculator", input: { expression: "6 * 7" } }),
  yaml: async () => (await loadConfig()).agents[0].name,
  async server() {
    const app = await createApp({ agents: [{ name: "a", model: scriptedModel([]) }] }, { authenticate: () => ({ name: "me", can: ["read"] }) });
    const paths = ["v1/agents", "", "assets/studio.js", "assets/ui.css"];
    const responses = await Promise.all(paths.map((path) => app.fetch(new Request("http://localhost/" + path))));
    await app.close();
    return responses.map(({ status }) => status);
  },
  sqlite: () => resultOf([echo], { name: "echo" }, { store: "sqlite:belay.db" }),
  async vectors() {
    const embedding = { id: "one", embed: async (texts) => texts.map(() => [1, 0]) };
    const runtime = await createRuntime({ agents: [], store: "sqlite:belay.db", memory: { embedding } });
    await runtime.memory().store("Likes tea.");
    const [{ text }] = await runtime.memory().search("drink");
    await runtime.close();
    return text;
  },
  code: () => resultOf([builtins.runCode()], { name: "run_code", input: { code: "6 * 7" } }),
  async html() {
    const server = createServer((_, response) => response.setHeader("content-type", "text/html").end('<a href="/x">Link</a>'));
    await once(server.listen(0, "127.0.0.1"), "listening");
    const call = { name: "fetch_url", input: { url: "http://127.0.0.1:" + server.address().port } };
    return resultOf([builtins.fetchUrl({ allow: ["127.0.0.1"] })], call).finally(() => server.close());
  },
  postgres: () => resultOf([echo], { name: "echo" }, { store: process.env.DATABASE_URL }),
  async socket() {
    const app = await createApp({ agents: [] }, { authenticate: () => ({ name: "me", can: ["read"] }) });
    const server = createServer().on("upgrade", app.upgrade);
    await once(server.listen(0, "127.0.0.1"), "listening");
    const headers = { connection: "upgrade", upgrade: "websocket", "sec-websocket-version": "13", "sec-websocket-key": btoa("sixteen letters.") };
    const [response, socket] = await once(get("http://127.0.0.1:" + server.address().port + "/v1/ws", { headers }), "upgrade");
    socket.destroy();
    await app.close();
    server.close();
    return response.statusCode;
  },
  local: () => agent({ name: "a", model: "local" }).run("go"),
};

(async () => {
  const results = {};
  for (const name of process.argv.slice(2)) results[name] = await parts[name]().catch((error) => error.message);
  console.log(JSON.stringify(results));
})();`;

/** Bundles the application into a folder that holds only the `installed` packages, and gives the results of its parts. */
async function results({ format, installed = [], env, ...flags }, ...parts) {
  const cwd = folderWith({ "belay.yaml": "agents: [{ name: support, model: auto }]" });
  const outfile = join(cwd, format === "esm" ? "app.mjs" : "app.cjs");
  const entryPoints = [join(project({ "app.mjs": app }).folder, "app.mjs")];
  await build({ entryPoints, outfile, bundle: true, platform: "node", format, logLevel: "silent", ...flags });
  for (const name of installed) {
    const link = join(cwd, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(realpathSync(join(root, "node_modules", name)), link, "junction");
  }
  const { stdout, stderr } = await launch(process.execPath, [outfile, ...parts], {
    cwd,
    env: { ...env, NODE_PATH: "" },
  });
  expect(stdout, stderr).not.toBe("");
  return JSON.parse(stdout);
}

describe.each(["esm", "cjs"])("bundled as %s", (format) => {
  it("runs with no flags and no node_modules, and names a package that it lacks", async () => {
    const parts = ["memory", "calculator", "yaml", "server", "sqlite", "code", "html", "local"];
    expect(await results({ format }, ...parts)).toEqual({
      memory: "echoed",
      calculator: expect.stringContaining("42"),
      yaml: "support",
      server: [200, 200, 200, 200],
      sqlite: expect.stringContaining("mark libsql as external"),
      code: "=> 42",
      html: expect.stringMatching(/Link \[http:\S+\/x\]/),
      local: expect.stringContaining("node-llama-cpp, which is not installed"),
    });
  });

  it("has SQLite and its vectors once libsql is beside it, also when minified with names kept", async () => {
    const flags = { external: ["libsql"], installed: ["libsql"], minify: true, keepNames: true };
    expect(await results({ format, ...flags }, "sqlite", "vectors", "code")).toEqual({
      sqlite: "echoed",
      vectors: "Likes tea.",
      code: "=> 42",
    });
  });
});

describeOnPostgres("bundled with the guide's flags", (postgres) => {
  const guide = readFileSync(join(root, "docs/guides/deploying.md"), "utf8");
  const external = /^esbuild .*/m.exec(guide)[0].match(/(?<=--external:)\S+/g);
  const banners = { cjs: "", esm: /--banner:js='(.*)'/.exec(guide)[1] };

  it.each(Object.entries(banners))("has PostgreSQL and WebSockets as %s, with no node_modules", async (format, js) => {
    const flags = { format, external, banner: { js }, env: { DATABASE_URL: await postgres.database() } };
    expect(await results(flags, "postgres", "socket")).toEqual({ postgres: "echoed", socket: 101 });
  });
});
