import { expect, it } from "vitest";
import { everythingOverHttp, isRunning, shop } from "../packages/capability-tools/src/mcp/mcp.fixture.ts";
import { eventually, launch, project } from "./project.fixture.ts";

/** Runs a script that makes one call and never closes its runtime. */
function script(options, call, last = "") {
  const { folder } = project({
    "main.mjs": `import { agent, mcp } from "belay-agent";
      import { scriptedModel } from "belay-agent/testing";
      const model = scriptedModel([{ calls: [${JSON.stringify(call)}] }, "ok"]);
      await agent({ name: "a", model, tools: [mcp(${JSON.stringify(options)})] }).run("go");
      console.log(model.requests[1].messages.at(-1).content[0].content[0].text);
      ${last}`,
  });
  return launch(process.execPath, ["main.mjs"], { cwd: folder });
}

it.each([
  ["by itself", "", 0],
  ["when it is killed", 'process.kill(process.pid, "SIGKILL");', "SIGKILL"],
])("waits for a call, and takes a stubborn server with it on ending %s", async (_, last, code) => {
  const { options, pids } = shop();
  const ended = await script({ ...options, env: { STUBBORN: 1 } }, { name: "pay", input: { waitMs: 300 } }, last);
  expect(ended).toEqual({ code, stdout: "pay done\n", stderr: "" });
  expect(pids()).toHaveLength(2);
  await eventually(() => expect(pids().filter(isRunning)).toEqual([]));
});

it("waits for a call over HTTP, and is not kept alive by the server's open stream", async () => {
  const { url } = await everythingOverHttp();
  const call = { name: "trigger-long-running-operation", input: { duration: 0.3, steps: 1 } };
  expect(await script({ name: "everything", url }, call)).toEqual({
    code: 0,
    stdout: expect.stringContaining("operation completed"),
    stderr: "",
  });
});
