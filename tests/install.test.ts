import { lstatSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { compiler, eventually, folderWith, launch, modelServer, npmEnv, root } from "./project.fixture.ts";

async function npm(args, cwd) {
  const { code, stdout, stderr } = await launch("npm", [...args, "--no-audit", "--no-fund"], {
    cwd,
    env: npmEnv,
  });
  expect(code, stderr).toBe(0);
  return stdout.trim();
}

const sources = {
  "a tarball": async (folder) =>
    join(folder, (await npm(["pack", "--pack-destination", folder], root)).split("\n").at(-1)),
  "a git URL": async () => `git+${pathToFileURL(root)}`,
};

const typed = `import { agent, builtins, tool, z } from "belay-agent";
import { createApp } from "belay-agent/server";
import { scriptedModel } from "belay-agent/testing";

const double = tool({ name: "double", description: "Doubles.", input: z.object({ n: z.int() }), execute: ({ n }) => {
  // @ts-expect-error: n is a number.
  n satisfies string;
  return n * 2;
} });
const calls = [
  { name: "double", input: { n: 2 } },
  { name: "calculator", input: { expression: "6 * 7" } },
  { name: "run_code", input: { code: "5 + 6" } },
];
const model = scriptedModel([{ calls }, "Done."]);
await agent({ name: "a", model, tools: [double, builtins.calculator(), builtins.runCode()] }).run("Go");
console.log(typeof createApp, JSON.stringify(model.requests[1]?.messages.at(-1)).match(/(?<="text":")[^"]*/g)?.join());
`;

// The git URL gives what is committed. Packing leaves dist/ alone if it is current, so other tests can run meanwhile.
describe.runIf(process.env.BELAY_INSTALL)("the package, outside the checkout", () => {
  it.each(Object.keys(sources))(
    "installs from %s in under 60 MB, with its command, its Studio and its types",
    async (source) => {
      const compilerOptions = {
        strict: true,
        module: "nodenext",
        target: "es2023",
        types: ["node"],
        typeRoots: [join(root, "node_modules/@types")],
      };
      const cwd = folderWith({
        "package.json": "{}",
        "main.mts": typed,
        "tsconfig.json": JSON.stringify({ compilerOptions, files: ["main.mts"] }),
      });
      await npm(["install", await sources[source](cwd)], cwd);
      const installed = join(cwd, "node_modules");
      const bytes = readdirSync(installed, { recursive: true }).reduce(
        (sum, file) => sum + lstatSync(join(installed, file)).blocks * 512,
        0,
      );
      console.log(`Installed from ${source}: ${(bytes / 1e6).toFixed(1)} MB`);
      expect(bytes).toBeLessThan(60e6);

      const { env } = await modelServer(() => "An answer.");
      const belay = (args, given = env) => launch(join(installed, ".bin/belay"), args, { cwd, env: given });
      expect((await belay(["init"])).code).toBe(0);
      expect(await belay(["run", "Hello"])).toMatchObject({ code: 0, stdout: "An answer.\n" });
      writeFileSync(join(cwd, "model.gguf"), "GGUF");
      expect((await belay(["run", "Hello", "--model", "local/model.gguf"], {})).stderr).toContain(
        "npm install node-llama-cpp",
      );

      const { output } = belay(["serve", "--port", "0", "--json"]);
      await eventually(() => expect(output.stdout).toContain("\n"));
      const { url } = JSON.parse(output.stdout);
      const assets = (await (await fetch(url)).text()).match(/assets\/[\w.-]+/g);
      expect(assets).toContain("assets/studio.js");
      for (const path of [...assets, "metrics"])
        expect([path, (await fetch(`${url}/${path}`)).status]).toEqual([path, 200]);

      const node = (...args) => launch(process.execPath, args, { cwd });
      expect(await node(compiler)).toMatchObject({ code: 0, stdout: "" });
      expect((await node("main.mjs")).stdout).toMatch(/^function 4,42,.*11/);
    },
    900_000,
  );
});
