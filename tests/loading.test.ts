// How Node loads the built package.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { launch, project, root } from "./project.fixture.ts";

it("can load each of its lazy parts", async () => {
  const chunks = readdirSync(join(root, "dist/chunks")).filter((name) => name.endsWith(".js"));
  expect(chunks.length).toBeGreaterThan(10);
  const failures = [];
  // Each in a process of its own, since a cycle among them can fail in one order only.
  for (const chunk of chunks) {
    const { code, stderr } = await launch(process.execPath, [join(root, "dist/chunks", chunk)], { cwd: root });
    if (code !== 0) failures.push(stderr);
  }
  expect(failures).toEqual([]);
}, 300_000);

it("loads no heavy dependency for a run in memory, and lets the process end by itself", async () => {
  const { folder } = project({
    "hooks.mjs": `export function resolve(name, context, next) {
      if (!/^(\\.|node:|file:|belay-agent)/.test(name)) throw new Error("loaded " + name);
      return next(name, context);
    }
    export async function load(url, context, next) {
      const loaded = await next(url, context);
      const [, bundled] = /#region node_modules.\\.pnpm.(?!zod@|eventsource-parser@)([^/]+)/.exec(loaded.source) ?? [];
      if (bundled) throw new Error("loaded " + bundled);
      return loaded;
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
