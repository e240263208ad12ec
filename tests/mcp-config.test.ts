import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { isRunning, shop } from "../packages/capability-tools/src/mcp/mcp.fixture.ts";
import { modelServer, project } from "./project.fixture.ts";

const agent = '{ name: "a", model: "auto", mcpServers: "mcp.json", approvals: { pay: true } }';

it.each([
  ["belay.yaml", `agents: [${agent}]`],
  ["belay.config.mjs", `export default { agents: [${agent}] };`],
])("starts the servers of %s only for commands that need their tools", async (name, config) => {
  const { options, ledger, pids } = shop();
  const { name: _, ...server } = options;
  const { env } = await modelServer((messages) => (messages.at(-1).role === "tool" ? "Paid." : [["pay", {}]]));
  const { belay, folder } = project({ [name]: config, "mcp.json": JSON.stringify({ mcpServers: { shop: server } }) });

  const paused = await belay(["run", "go", "--run-id", "r", "--json"], { env });
  expect([paused.code, ledger()]).toEqual([3, "start"]);
  for (const args of [["runs"], ["pending"], ["show", "r"]]) expect((await belay(args)).code).toBe(0);
  expect(ledger()).toBe("start");

  expect(await belay(["check"], { env })).toMatchObject({ code: 0, stdout: expect.stringContaining("would resume") });
  const [{ id }] = JSON.parse(paused.stdout).interrupts;
  expect(await belay(["approve", id], { env })).toMatchObject({ code: 0, stdout: "Paid.\n" });
  expect([ledger(), pids().filter(isRunning)]).toEqual(["start start start pay", []]);

  rmSync(join(folder, "mcp.json"));
  expect(await belay(["check"], { env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("mcp.json does not exist"),
  });
});
