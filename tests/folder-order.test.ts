import { join } from "node:path";
import { expect, it } from "vitest";
import { folderWith, launch, root } from "./project.fixture.ts";

/** A file of the interface, the file whose type it imports, and the rules that must object. */
const imports = [
  ["options/up.ts", "../guards/a.ts", ["interface-options-imports-down"]],
  ["runtime.ts", "./agent.ts", ["interface-runtime.ts-imports-down"]],
  ["guards/up.ts", "../index.ts", ["interface-guards-imports-down"]],
  ["unlisted/down.ts", "../options/a.ts", ["interface-folder-is-listed"]],
  ["host.ts", "./unlisted/a.ts", ["interface-imported-folder-is-listed"]],
  ["guards/down.ts", "../options/a.ts", []],
  ["guards/beside.ts", "./a.ts", []],
  ["options/up.test.ts", "../index.ts", []],
  ["unlisted/up.fixture.ts", "../index.ts", []],
];

it("refuses an upward import between a package's folders, and a folder that has no place in their order", async () => {
  const src = "packages/interface/src";
  const targets = ["index.ts", "agent.ts", "guards/a.ts", "options/a.ts", "unlisted/a.ts"];
  const cwd = folderWith(
    Object.fromEntries([
      ...targets.map((file) => [`${src}/${file}`, "export type T = 1;"]),
      ...imports.map(([file, target]) => [`${src}/${file}`, `import type { T } from "${target}";\nexport type U = T;`]),
    ]),
  );
  const cruiser = join(root, "node_modules/dependency-cruiser/bin/dependency-cruise.mjs");
  const args = [cruiser, "packages", "--config", join(root, ".dependency-cruiser.cjs"), "--output-type", "json"];
  const { violations } = JSON.parse((await launch(process.execPath, args, { cwd })).stdout).summary;
  const broken = (file) => violations.filter(({ from }) => from === `${src}/${file}`).map(({ rule }) => rule.name);
  expect(imports.map(([file]) => broken(file))).toEqual(imports.map(([, , rules]) => rules));
});
