// The npm scripts. Each installs and builds what it needs.
import { build, bundle, checkLayers, install, isUnderPnpm, tool } from "./workspace.mjs";

const [name, ...args] = process.argv.slice(2);

const lint = () =>
  tool("@biomejs/biome", ["check", "--error-on-warnings", ...args.filter((arg) => arg === "--write")], {
    bin: "biome",
    loud: true,
  });

const checkExamples = () => tool("typescript", ["-p", "examples"], { bin: "tsc", loud: true });

// Names come first, since a flag can take a value.
const firstFlag = args.findIndex((arg) => arg.startsWith("-"));
const named = firstFlag === -1 ? args : args.slice(0, firstFlag);
const benchmarks = named.length > 0 ? named : ["compare"];

const tasks = {
  lint: [lint],
  layers: [checkLayers],
  build: [checkLayers, build],
  prepare: [build],
  test: [lint, checkLayers, build, checkExamples, () => tool("vitest", ["run", ...args], { loud: true })],
  bench: [bundle, ...benchmarks.map((file) => () => import(`../bench/${file}.mjs`))],
};

// pnpm runs `prepare` at the end of its own install.
install({ alreadyDone: name === "prepare" && isUnderPnpm });
for (const step of tasks[name]) await step();
