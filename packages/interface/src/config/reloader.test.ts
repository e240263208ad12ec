import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { folderWith, gate, modelServer, sse } from "../harness.fixture.ts";
import { hostRuntime } from "../hosted.ts";
import { loadConfig } from "../index.ts";
import { Reloader } from "./reloader.ts";

/** Each run's output is the instructions that its model was given. The input "wait" is held until `held` opens. */
async function served() {
  const held = gate();
  const { model, requests } = await modelServer(async ({ messages }, response) => {
    if (messages.at(-1).content === "wait") await held.opened;
    response.end(sse({ content: messages[0].content }, "stop"));
  });
  const yaml = (instructions, name = "a") =>
    `agents:\n  - name: ${name}\n    model: ${JSON.stringify(model)}\n    instructions: ${instructions}\n`;
  const folder = folderWith({ "belay.yaml": yaml("{ file: a.md }"), "a.md": "First." });
  const configPath = join(folder, "belay.yaml");
  const load = () => loadConfig({ path: configPath });
  const options = await load();
  const { runtime, reload } = await hostRuntime(options);
  onTestFinished(() => runtime.close());
  const reloader = new Reloader({ configPath, options, load, reload, needs: ["a"] });
  const edit = (name, text) => {
    if (text === undefined) rmSync(join(folder, name));
    else writeFileSync(join(folder, name), text);
    return reloader.refresh();
  };
  const ask = async (input = "go") => (await (await runtime.start("a", input)).outcome()).output;
  return { edit, ask, yaml, held, requests };
}

it("gives new runs an edit, and leaves a run that is going on as it was", async () => {
  const { edit, ask, yaml, held, requests } = await served();
  const slow = ask("wait");
  await expect.poll(() => requests.length).toBe(1);
  expect(await edit("a.md", "First.")).toBeUndefined();
  expect([await edit("a.md", "Second."), await ask()]).toEqual([expect.stringMatching(/^Reloaded .*a\.md/), "Second."]);
  expect(await edit("belay.yaml", `${yaml("Third.")}sweepMs: 9\n`)).toContain("The change to sweepMs needs a restart.");
  held.open();
  expect([await slow, await ask()]).toEqual(["First.", "Third."]);
});

it("keeps the old version after a broken edit, says why once, and takes the mended one", async () => {
  const { edit, ask, yaml } = await served();
  for (const [name, text, why] of [
    ["a.md", "", "a.md is empty"],
    ["a.md", undefined, "does not exist"],
    ["belay.yaml", "agents: [", "line 1"],
    ["belay.yaml", yaml("Hi.", "b"), '"a" is in use'],
    ["belay.yaml", `${yaml("Hi.")}    limits: { costUsd: 1 }\n`, "price"],
    ["belay.yaml", yaml("{ file: b.md }"), "b.md does not exist"],
  ]) {
    expect(await edit(name, text)).toMatch(new RegExp(`^The edit was not taken in.*${why}`, "s"));
    expect([await edit("other.txt", ""), await ask()]).toEqual([undefined, "First."]);
  }
  await edit("b.md", "Mended.");
  expect(await ask()).toBe("Mended.");
});
