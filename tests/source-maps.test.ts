import { readdirSync, readFileSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { expect, it } from "vitest";
import { launch, project, root } from "./project.fixture.ts";

it("names the TypeScript file and line in a stack trace", async () => {
  const { folder } = project({
    "main.mjs": `import { openStore } from "belay-agent";
      await openStore("nowhere").catch((error) => console.log(error.stack));`,
  });
  const { stdout } = await launch(process.execPath, ["--enable-source-maps", "main.mjs"], { cwd: folder });
  const file = join("packages", "infra", "src", "open-store.ts");
  const lines = readFileSync(join(root, file), "utf8").split("\n");
  expect(stdout).toContain(`${file}:${lines.findIndex((line) => line.includes("The store must be")) + 1}:`);
});

it("maps all of Belay's own code, with no embedded source and no path of this machine", () => {
  const files = readdirSync(join(root, "dist"), { recursive: true })
    .filter((name) => name.endsWith(".js") && !name.startsWith("studio"))
    .map((name) => join(root, "dist", name));
  expect(files.length).toBeGreaterThan(10);
  for (const file of files) {
    const code = readFileSync(file, "utf8");
    const name = /\/\/# sourceMappingURL=(\S+)\s*$/.exec(code)?.[1];
    if (/#region (packages|apps)\//.test(code)) expect(name, file).toBeDefined();
    if (name === undefined) continue;
    const text = readFileSync(join(dirname(file), name), "utf8");
    const { sources, sourcesContent } = JSON.parse(text);
    expect(text.includes(root), file).toBe(false);
    expect(sourcesContent?.filter(Boolean) ?? [], file).toEqual([]);
    for (const source of sources) {
      expect(isAbsolute(source), source).toBe(false);
      expect(join(dirname(file), source).startsWith(root), source).toBe(true);
    }
  }
});
