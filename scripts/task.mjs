// The npm scripts. Each installs and builds what it needs.
import { build, bundle, checkLayers, compile, install, isUnderPnpm, packages, tool, tsc } from "./workspace.mjs";

const [name, ...args] = process.argv.slice(2);

// Names come first, since a flag can take a value.
const firstFlag = args.findIndex((arg) => arg.startsWith("-"));
const named = firstFlag === -1 ? args : args.slice(0, firstFlag);

function lint(folders = []) {
  const flags = ["--error-on-warnings", ...args.filter((arg) => arg === "--write")];
  return tool("@biomejs/biome", ["check", ...flags, ...folders], { bin: "biome", loud: true });
}

async function checkEverything() {
  await Promise.all([lint(), checkLayers(), build().then(() => tsc(["--project", "examples"]))]);
}

/** A package's own tests run on its sources, so they need no bundle. */
async function checkPackages(folders) {
  await Promise.all([lint(folders), checkLayers(folders), compile(folders)]);
}

/** `npm test -- packages/infra` checks only that package. So does the path of a test file in it. */
async function test() {
  const owners = named.map((path) => packages.find((folder) => `${path}/`.startsWith(`${folder}/`)));
  const isWithinPackages = owners.length > 0 && owners.every(Boolean);
  await (isWithinPackages ? checkPackages([...new Set(owners)]) : checkEverything());
  await tool("vitest", ["run", ...args], { loud: true });
}

async function bench() {
  await bundle();
  for (const file of named.length > 0 ? named : ["compare"]) await import(`../bench/${file}.mjs`);
}

const tasks = { lint, layers: checkLayers, build: () => checkLayers().then(build), prepare: build, test, bench };

// pnpm runs `prepare` at the end of its own install.
await install({ alreadyDone: name === "prepare" && isUnderPnpm });
await tasks[name]();
