import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import config from "../.dependency-cruiser.cjs";
import { folderWith, launch, root } from "./project.fixture.ts";

const layers = ["contracts", "infra", "capability-llm", "capability-tools", "orchestration", "interface"];

const rules = config.forbidden.map(({ name }) => name);

/** Each place in a package's order of folders imports the package's entry point, which is above them all. */
const upwardFromEachPlace = rules.flatMap((rule) => {
  const [, name, place] = /^(orchestration|interface)-(.+)-imports-down$/.exec(rule) ?? [];
  if (!place) return [];
  return [[`packages/${name}/src/${place}`, place.endsWith(".ts") ? "./index.ts" : "../index.ts", rule]];
});

/** Where the import is planted (a package, or a folder or file in one), what it imports, and the rule that must catch it. */
const violations = [
  ["packages/contracts", "@agent/infra", "contracts-import-no-layer"],
  ["packages/contracts", "node:fs", "contracts-do-no-io"],
  ["packages/infra", "@agent/capability-tools", "infra-imports-down"],
  ["packages/infra", "@agent/orchestration", "infra-imports-down"],
  ["packages/capability-llm", "@agent/orchestration", "capabilities-import-down"],
  ["packages/capability-tools", "@agent/interface", "capabilities-import-down"],
  ["packages/capability-llm", "@agent/capability-tools", "capabilities-stay-apart"],
  ["packages/capability-tools", "@agent/capability-llm", "capabilities-stay-apart"],
  ["packages/orchestration", "@agent/interface", "orchestration-knows-ports-only"],
  ["packages/orchestration", "@agent/capability-llm", "orchestration-knows-ports-only"],
  ["packages/orchestration", "@agent/infra", "orchestration-knows-ports-only"],
  ["packages/interface", "@agent/cli", "interface-imports-down"],
  ["apps/cli", "@agent/orchestration", "apps-use-the-interface"],
  ["apps/cli", "@agent/infra", "apps-use-the-interface"],
  ["apps/server", "@agent/cli", "apps-stay-apart"],
  ["apps/cli", "@agent/studio", "cli-starts-only-the-server"],
  ["packages/interface", "../../infra/src/index.ts", "entry-points-only"],
  ["packages/interface", "@agent/infra/src/index.ts", "no-unresolvable"],
  ["packages/infra", "./partner.ts", "no-cycles"],
  ["packages/infra", "belay-agent", "no-bundle", "no-unresolvable"],
  ["packages/infra", "@agent/test-kit", "test-kit-is-for-tests"],
  ["tooling/test-kit", "@agent/infra", "test-kit-knows-ports-only"],
  ["packages/orchestration/src/core", "../features/target.ts", "orchestration-core-imports-down"],
  ["packages/orchestration/src/kinds/one", "../other/target.ts", "kinds-stay-apart"],
  ["packages/orchestration/src/unlisted", "@agent/contracts", "orchestration-folder-is-listed"],
  ["packages/orchestration", "./unlisted/target.ts", "orchestration-imported-folder-is-listed"],
  ["packages/interface/src/options", "../wiring/target.ts", "interface-options-imports-down"],
  ["packages/interface/src/unlisted", "@agent/contracts", "interface-folder-is-listed"],
  ["packages/interface", "./unlisted/target.ts", "interface-imported-folder-is-listed"],
  ...upwardFromEachPlace,
];
const allowed = [
  ["apps/cli", "@agent/server"],
  ["apps/cli", "@agent/interface"],
  ["packages/interface", "@agent/capability-llm"],
  ["packages/capability-llm", "@agent/infra"],
  ["packages/orchestration", "@agent/contracts"],
  ["packages/orchestration/src/features", "../core/target.ts"],
  ["packages/interface/src/wiring", "../options/target.ts"],
];

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

it("catches a planted violation of every rule, even in an import of types, and nothing else", async () => {
  // Every package can resolve every other here, as if someone had added the dependency, so only the rules stand in the way.
  const copy = folderWith();
  mkdirSync(join(copy, "node_modules/@agent"), { recursive: true });
  const others = ["apps/cli", "apps/server", "apps/studio", "tooling/test-kit"];
  for (const folder of [...layers.map((name) => `packages/${name}`), ...others]) {
    const name = `@agent/${folder.split("/")[1]}`;
    write(
      join(copy, folder, "package.json"),
      JSON.stringify({ name, exports: { ".": { "belay-source": "./src/index.ts" } } }),
    );
    write(join(copy, folder, "src/index.ts"), "export type T = 1;");
    symlinkSync(join(copy, folder), join(copy, "node_modules", name), "junction");
  }
  const planted = [...violations, ...allowed].map(([place, target], at) => {
    const folder = place.includes("/src/") ? place : `${place}/src`;
    const file = place.endsWith(".ts") ? place : `${folder}/planted-${at}.ts`;
    write(join(copy, file), `import type { T } from "${target}";\nexport type U = T;`);
    if (target === "./partner.ts") write(join(copy, folder, target), `import "./planted-${at}.ts";`);
    if (target.endsWith("/target.ts")) write(join(copy, folder, target), "export type T = 1;");
    return file;
  });

  const cruiser = join(root, "node_modules/dependency-cruiser/bin/dependency-cruise.mjs");
  const args = [
    cruiser,
    "packages",
    "apps",
    "tooling",
    "--config",
    join(root, ".dependency-cruiser.cjs"),
    "--output-type",
    "json",
  ];
  const { modules } = JSON.parse((await launch(process.execPath, args, { cwd: copy })).stdout);
  const broken = planted.map((file) =>
    modules
      .find(({ source }) => source === file)
      .dependencies[0].rules?.map(({ name }) => name)
      .sort(),
  );
  expect(broken).toEqual([...violations.map(([, , ...names]) => names), ...allowed.map(() => undefined)]);
  expect(rules.filter((rule) => !broken.flat().includes(rule))).toEqual([]);
});

it("fails npm run build on an upward import in the real packages", async () => {
  const copy = folderWith();
  const filter = (path) => !/\/dist$/.test(path);
  for (const name of readdirSync(root).filter((entry) => !/^(\.git|node_modules|dist|examples|bench)$/.test(entry))) {
    cpSync(join(root, name), join(copy, name), { recursive: true, verbatimSymlinks: true, filter });
  }
  symlinkSync(join(root, "node_modules"), join(copy, "node_modules"), "junction");
  write(join(copy, "packages/infra/src/upward.ts"), 'export { agent } from "@agent/interface";');
  const { code, stdout } = await launch("npm", ["run", "build"], { cwd: copy });
  expect(code).toBe(1);
  expect(stdout).toMatch(/packages\/infra\/src\/upward.ts → @agent\/interface/);
});
