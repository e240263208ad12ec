import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, it } from "vitest";
import { launch, project, root } from "./project.fixture.ts";

const manifestOf = (folder) => JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));

it("exports these names, which once released can never be taken back", async () => {
  const entries = ["index", "testing", "server"];
  const files = entries.map((entry) => join(root, `dist/${entry}.d.ts`));
  const program = ts.createProgram(files, { module: ts.ModuleKind.NodeNext, types: [] });
  const checker = program.getTypeChecker();
  const lines = [];
  for (const [at, entry] of entries.entries()) {
    const values = Object.keys(await import(join(root, `dist/${entry}.js`)));
    const declared = checker
      .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(files[at])))
      .map(({ name }) => name);
    expect(declared).toEqual(expect.arrayContaining(values));
    lines.push(...declared.sort().map((name) => `${entry} ${values.includes(name) ? "value" : "type"} ${name}\n`));
  }
  await expect(lines.join("")).toMatchFileSnapshot("public-exports.txt");
});

it("depends on exactly what its packages do, and knows its version", async () => {
  const folders = ["packages", "apps"].flatMap((group) =>
    readdirSync(join(root, group)).map((name) => join(group, name)),
  );
  const needed = folders.flatMap((folder) => Object.entries(manifestOf(folder).dependencies ?? {}));
  const { dependencies, version } = manifestOf(".");
  expect(Object.fromEntries(needed.filter(([name]) => !name.startsWith("@agent/")))).toEqual(dependencies);
  expect((await project().belay(["--version"])).stdout).toBe(`${version}\n`);
});

it("loads no heavy dependency for a run in memory, and lets the process end by itself", async () => {
  const { folder } = project({
    "hooks.mjs": `export function resolve(name, context, next) {
      if (/^(pg$|bullmq|pino|libsql|ajv|yaml|jiti|commander|node-llama-cpp|@huggingface|@pydantic|sqlite-vec|onnxruntime|https-proxy-agent|mathjs|html-to-text|quickjs|@jitl|@modelcontextprotocol|ipaddr|jsonc-parser|cross-spawn|hono|@hono|ws$|prom-client|@opentelemetry|csv-parse|iconv|diff$)/.test(name)) throw new Error("loaded " + name);
      return next(name, context);
    }`,
    "main.mjs": `import { register } from "node:module";
      register("./hooks.mjs", import.meta.url);
      const { agent, tool } = await import("belay-agent");
      const { scriptedModel } = await import("belay-agent/testing");
      const tools = [tool({ name: "t", description: "", execute: () => "" })];
      console.log((await agent({ name: "a", tools, model: scriptedModel([{ calls: [{ name: "t" }] }, "ok"]) }).run("go")).output);`,
  });
  expect(await launch(process.execPath, ["--no-deprecation", "main.mjs"], { cwd: folder })).toEqual({
    code: 0,
    stdout: "ok\n",
    stderr: "",
  });
});
