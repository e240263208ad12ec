// The npm scripts. Each installs and builds what it needs.
import { build, bundle, checkLayers, install, isUnderPnpm, tool } from "./workspace.mjs";

const [name, ...args] = process.argv.slice(2);

const lint = () =>
  tool("@biomejs/biome", ["check", "--error-on-warnings", ...args.filter((arg) => arg === "--write")], {
    bin: "biome",
    loud: true,
  });

const checkExamples = () => tool("typescript", ["-p", "examples"], { bin: "tsc", loud: true });

const named = args.filter((arg) => !arg.startsWith("-"));
const benchmarks = named.length > 0 ? named : ["step-cost", "parse-cost", "long-session", "memory-search"];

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
