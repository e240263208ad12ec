import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { skipsBubblewrap, sleeper } from "../packages/capability-tools/src/sandbox/sandbox.fixture.ts";
import { eventually, folderWith, launch, modelServer, project, root } from "./project.fixture.ts";

const program = `import { agent, builtins } from "belay-agent";
  import { scriptedModel } from "belay-agent/testing";
  const calls = ["console.log('hi'); await (6 * 7)", "for (;;);"].map((code) => ({ name: "run_code", input: { code } }));
  const model = scriptedModel(({ messages }) => messages.at(-1).role !== "tool" ? { calls }
    : messages.at(-1).content.map(({ content }) => content[0].text).join("|"));
  console.log((await agent({ name: "a", model, tools: [builtins.runCode({ timeoutMs: 1000 })] }).run("go")).output);`;

it.each([
  ["a file", ["main.mjs"], {}],
  ["--input-type", ["--input-type=module", "-e", program], {}],
  ["NODE_OPTIONS", ["-e", program], { NODE_OPTIONS: "--input-type=module --require ./preload.cjs" }],
])("runs code from the installed package, started with %s, and lets the process end", async (_, args, env) => {
  const preload = 'if (!require("node:worker_threads").isMainThread) throw new Error("preloaded in a worker");';
  const cwd = folderWith({ "main.mjs": program, "preload.cjs": preload });
  const installed = join(cwd, "node_modules/belay-agent");
  mkdirSync(installed, { recursive: true });
  for (const name of ["dist", "package.json"]) cpSync(join(root, name), join(installed, name), { recursive: true });
  symlinkSync(join(root, "node_modules"), join(installed, "node_modules"), "junction");
  const stdout = expect.stringMatching(/^hi\n=> 42\|.*time limit of 1000 ms/);
  expect(await launch(process.execPath, args, { cwd, env })).toEqual({ code: 0, stdout, stderr: "" });
});

it.skipIf(skipsBubblewrap)("takes the shell from belay.yaml, and its commands die with the process", async () => {
  const { sleep, count } = sleeper();
  const { env } = await modelServer(() => [["shell", { command: `echo $CI > made; setsid ${sleep} & ${sleep}` }]]);
  const { belay, read } = project({
    "app/belay.yaml": "agents: [{ name: a, model: auto, tools: [runCode, shell: { root: work, env: { CI: true } }] }]",
    "app/work/made": "",
  });
  const running = belay(["run", "go", "--config", "app/belay.yaml"], { env });
  await eventually(() => expect(count()).toBe(2));
  running.child.kill("SIGKILL");
  await eventually(() => expect(count()).toBe(0));
  expect(read("app/work/made")).toBe("true\n");
});

it.skipIf(skipsBubblewrap)("does not hand a command the files that the process inherited open", async () => {
  const { folder } = project({
    "private.txt": "private",
    "work/a": "",
    "main.mjs": `import { builtins } from "belay-agent";
      const shell = builtins.shell({ root: "work" });
      await shell.load({ baseDir: process.cwd(), addSecrets() {} });
      console.log(await shell.execute({ command: "cat <&200" }, {}));`,
  });
  const { stdout } = await launch("bash", ["-c", 'exec "$0" main.mjs 200< private.txt', process.execPath], {
    cwd: folder,
  });
  expect(stdout).toMatch(/^Exit code 1\.\n.*Bad file descriptor/);
});
