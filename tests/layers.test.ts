import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { folderWith, launch, root } from "./project.fixture.ts";

const layers = ["contracts", "infra", "capability-llm", "capability-tools", "orchestration", "interface"];

/** Where the import is planted, what it imports, and the rule that must catch it. */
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
];
const allowed = [
  ["apps/cli", "@agent/server"],
  ["apps/cli", "@agent/interface"],
  ["packages/interface", "@agent/capability-llm"],
  ["packages/capability-llm", "@agent/infra"],
  ["packages/orchestration", "@agent/contracts"],
];

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

it("catches a planted violation of every rule, even in an import of types, and nothing else", async () => {
  // Every package can resolve every other here, as if someone had added the dependency, so only the rules stand in the way.
  const copy = folderWith();
  mkdirSync(join(copy, "node_modules/@agent"), { recursive: true });
  for (const folder of [...layers.map((name) => `packages/${name}`), "apps/cli", "apps/server", "apps/studio"]) {
    const name = `@agent/${folder.split("/")[1]}`;
    write(
      join(copy, folder, "package.json"),
      JSON.stringify({ name, exports: { ".": { "belay-source": "./src/index.ts" } } }),
    );
    write(join(copy, folder, "src/index.ts"), "export type T = 1;");
    symlinkSync(join(copy, folder), join(copy, "node_modules", name), "junction");
  }
  const planted = [...violations, ...allowed].map(([folder, target], at) => {
    write(join(copy, folder, `src/planted-${at}.ts`), `import type { T } from "${target}";\nexport type U = T;`);
    if (target === "./partner.ts") write(join(copy, folder, "src/partner.ts"), `import "./planted-${at}.ts";`);
    return `${folder}/src/planted-${at}.ts`;
  });

  const cruiser = join(root, "node_modules/dependency-cruiser/bin/dependency-cruise.mjs");
  const args = [
    cruiser,
    "packages",
    "apps",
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
  expect(broken).toEqual([...violations.map(([, , ...rules]) => rules), ...allowed.map(() => undefined)]);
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
