import { expect, it } from "vitest";
import { eventually, project } from "./project.fixture.ts";

const config = `import { flow } from "belay-agent";
export default {
  secrets: ["hunter2-hunter2"],
  agents: [flow({ name: "careless", run(_, ctx) {
    Promise.reject(new Error("left behind with hunter2-hunter2"));
    Promise.reject(new Proxy({}, { get() { throw 1; }, has() { throw 1; }, getPrototypeOf() { throw 1; } }));
    return ctx.step("work", () => "ok");
  } })],
};`;

it("logs a rejection that a flow leaves behind, without its secrets, and goes on serving", async () => {
  const { api, output } = await project({ "belay.config.mjs": config }).stay(["serve", "--port", "0"]);
  const run = () => api("/v1/runs?wait=true", { agent: "careless", input: "go" });
  expect([(await run()).output, (await run()).output]).toEqual(["ok", "ok"]);
  await eventually(() => expect(output.stderr.match(/nothing awaits/g)).toHaveLength(4));
  expect(output.stderr).toContain("left behind with [redacted]");
  expect(output.stderr).not.toContain("hunter2");
});
