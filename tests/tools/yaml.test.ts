import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { realServer } from "../../packages/capability-tools/src/mcp/mcp.fixture.ts";
import { folderWith, transcript } from "../../packages/interface/src/harness.fixture.ts";
import { createRuntime, loadConfig } from "../../packages/interface/src/index.ts";
import { scriptedModel } from "../../packages/interface/src/testing.ts";

const asking = (name, input) => ({ calls: [{ name, input }] });
const withAgent = (lines) => `agents:\n  - name: a\n    model: local\n${lines.replace(/^/gm, "    ")}\n`;

/** The runtime of a belay.yaml, with a script in place of its agent's model. */
async function fromYaml(yaml, script = [], files = {}) {
  const config = await loadConfig({ path: join(folderWith({ "belay.yaml": yaml, ...files }), "belay.yaml") });
  const model = scriptedModel(script);
  const runtime = await createRuntime({ ...config, agents: config.agents.map((agent) => ({ ...agent, model })) });
  onTestFinished(() => runtime.close());
  const run = async (input = "go", options = {}) => (await runtime.start("a", input, options)).outcome();
  const offered = () => model.requests.at(-1).tools.map(({ name }) => name);
  return { run, offered, lastResult: () => transcript(model.requests.at(-1).messages).at(-1) };
}

it("takes every built-in tool and an MCP server by name, with options and paths from the config's folder", async () => {
  const yaml = withAgent(`tools:
  - askPerson
  - calculator:
  - runCode: { timeoutMs: 2000 }
  - fetchUrl
  - webSearch: { backend: searxng, url: "http://127.0.0.1" }
  - shell: { root: data, sandbox: false }
  - files:
      root: data
      readOnly: true
  - mcp:
      name: fs
      command: ${JSON.stringify(process.execPath)}
      args: [${JSON.stringify(realServer("filesystem"))}, data]
      include: [list_directory]
      prefix: fs_`);
  const script = [asking("read_file", { path: "a.txt" }), "ok", asking("fs_list_directory", { path: "." }), "ok"];
  const { run, offered, lastResult } = await fromYaml(yaml, script, { "data/a.txt": "hello" });
  await run();
  expect(offered().join(" ")).toBe(
    "ask_person calculator run_code fetch_url web_search shell read_file list_files search_files fs_list_directory",
  );
  expect(lastResult()).toBe("result: hello");
  await run();
  expect(lastResult()).toContain("[FILE] a.txt");
});
