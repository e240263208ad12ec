import { join } from "node:path";
import { expect, it } from "vitest";
import { folderWith, launch, root } from "./project.fixture.ts";

const [api, orchestration, kit] = ["packages/interface/src", "packages/orchestration/src", "tooling/test-kit/src"];

/** A file, the file whose type it imports, and the rules that must object. */
const imports = [
  [`${api}/options/up.ts`, "../guards/a.ts", ["interface-options-imports-down"]],
  [`${api}/runtime.ts`, "./agent.ts", ["interface-runtime.ts-imports-down"]],
  [`${api}/guards/up.ts`, "../index.ts", ["interface-guards-imports-down"]],
  [`${api}/unlisted/down.ts`, "../options/a.ts", ["interface-folder-is-listed"]],
  [`${api}/host.ts`, "./unlisted/a.ts", ["interface-imported-folder-is-listed"]],
  [`${api}/guards/down.ts`, "../options/a.ts", []],
  [`${api}/guards/beside.ts`, "./a.ts", []],
  [`${api}/options/up.test.ts`, "../index.ts", []],
  [`${api}/unlisted/up.fixture.ts`, "../index.ts", []],
  [`${orchestration}/core/up.ts`, "../features/board/a.ts", ["orchestration-core-imports-down"]],
  [`${orchestration}/features/board/up.ts`, "../../kinds/flow/a.ts", ["orchestration-features-imports-down"]],
  [`${orchestration}/machine/up.ts`, "../driver/a.ts", ["orchestration-machine-imports-down"]],
  [`${orchestration}/kinds/agent/across.ts`, "../flow/a.ts", ["kinds-stay-apart"]],
  [`${orchestration}/kinds/flow/down.ts`, "../../features/board/a.ts", []],
  [`${orchestration}/driver/fake.ts`, `../../../../${kit}/a.ts`, ["entry-points-only", "test-kit-is-for-tests"]],
  [`${kit}/real.ts`, `../../../${orchestration}/driver/a.ts`, ["test-kit-knows-ports-only"]],
];

it("refuses an upward import between a package's folders, and a folder that has no place in their order", async () => {
  const source = ([file, target]) => [
    [join(file, "..", target), "export type T = 1;"],
    [file, `import type { T } from "${target}";\nexport type U = T;`],
  ];
  const cwd = folderWith(Object.fromEntries(imports.flatMap(source)));
  const cruiser = join(root, "node_modules/dependency-cruiser/bin/dependency-cruise.mjs");
  const config = join(root, ".dependency-cruiser.cjs");
  const args = [cruiser, "packages", "tooling", "--config", config, "--output-type", "json"];
  const { violations } = JSON.parse((await launch(process.execPath, args, { cwd })).stdout).summary;
  const broken = (file) => violations.filter(({ from }) => from === file).map(({ rule }) => rule.name);
  expect(imports.map(([file]) => broken(file).sort())).toEqual(imports.map(([, , rules]) => rules));
});
