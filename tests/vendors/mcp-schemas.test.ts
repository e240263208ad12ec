import { expect, it } from "vitest";
import { grammarFaults } from "../../packages/capability-llm/src/local/prompt/grammar.fixture.ts";
import { refusalsOf, schemaDialects } from "../../packages/capability-llm/src/vendors/vendors.fixture.ts";
import { realServer } from "../../packages/capability-tools/src/mcp/mcp.fixture.ts";
import { folderWith, setUp } from "../../packages/interface/src/harness.fixture.ts";
import { mcp } from "../../packages/interface/src/index.ts";

it("offers the tools of published MCP servers to every vendor, and to a local model", async () => {
  const tools = [
    mcp({ name: "everything", command: process.execPath, args: [realServer("everything")] }),
    mcp({ name: "files", command: process.execPath, args: [realServer("filesystem"), folderWith({})] }),
  ];
  let schemas = [];
  const listing = (request) => {
    schemas = request.tools.map(({ inputSchema }) => inputSchema);
    return "Done.";
  };
  await (await setUp([listing], { tools })).run();

  expect(schemas.length).toBeGreaterThan(20);
  for (const name of schemaDialects) expect([name, await refusalsOf(name, schemas)]).toEqual([name, []]);
  expect(await grammarFaults(schemas)).toEqual([]);
});
