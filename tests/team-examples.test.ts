import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { skipsBubblewrap } from "../packages/capability-tools/src/sandbox/sandbox.fixture.ts";
import { launch, project, root } from "./project.fixture.ts";

function example(name) {
  const made = project({ ".env": "BELAY_PROFILE=script\n" });
  cpSync(join(root, "examples", name), made.folder, { recursive: true, filter: (path) => !path.endsWith(".belay") });
  return made;
}

/** Without the scripts' profile, so that there is no model to call. */
async function expectReplay(belay, id, requests) {
  const { stdout } = await belay(["replay", id, "--check", "--json"], { env: { BELAY_PROFILE: "development" } });
  expect(JSON.parse(stdout)).toEqual({ runId: id, requests, decisions: expect.any(Number), unchecked: [] });
}

it.each([
  ["When would solar panels pay for themselves?", "It costs 84000 GBP (solar.md). It pays for itself in 5 years."],
  ["And a heat pump?", "It costs 45000 GBP (heating.md). It pays for itself in 7.5 years."],
])("has the research team answer: %s", async (question, brief) => {
  const { belay } = example("research");
  const { code, stdout, stderr } = await belay(["run", question, "--run-id", "r"]);
  expect({ code, stdout }).toEqual({ code: 0, stdout: `${brief}\nReview: Approved\n` });
  expect(stderr).toMatch(/searcher.*search_files.*analyst.*calculator.*writer.*reviewer/s);
  await expectReplay(belay, "r", 15);
});

it.skipIf(skipsBubblewrap)("fixes code in two rounds, by the output of its tests in the sandbox", async () => {
  const { belay, json, folder } = example("fix-code");
  const check = async (path) => (await launch(process.execPath, [`${path}/checks.mjs`], { cwd: folder })).code;
  const { value } = await json("run", "Fix median.mjs");
  expect(value).toMatchObject({ output: expect.stringContaining("mean of the two"), usage: { modelCalls: 4 } });
  expect([await check("project"), await check(".belay/project")]).toEqual([1, 0]);
  await expectReplay(belay, value.runId, 4);
});
