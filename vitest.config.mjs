import { existsSync, readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";
import { LongestFirst } from "./scripts/longest-first.mjs";
import { packages, root } from "./scripts/workspace.mjs";

// Test files share a worker and the modules that it has loaded, because loading takes longer than most tests do.
// A file that replaces a module, or registers a global OpenTelemetry provider, gets a process of its own.
const changesModules = /\bvi\.(mock|doMock|resetModules)\(|\.setGlobal\w+Provider\(/;
const isolated = ["tests", ...packages.map((folder) => join(folder, "src"))]
  .map((folder) => join(root, folder))
  .filter((folder) => existsSync(folder))
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
  .filter((file) => file.endsWith(".test.ts") && changesModules.test(readFileSync(file, "utf8")))
  .filter((file) => file.startsWith(process.cwd()))
  .map((file) => file.slice(process.cwd().length + 1).replaceAll("\\", "/"));
const realModel = "**/*.real.test.ts";

export default defineConfig({
  // Workspace packages resolve to their source, so a package's tests need no build.
  ssr: { resolve: { conditions: ["belay-source", "node"] } },
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: "shared",
          // Negated here, because a project with its own `exclude` ignores the --exclude flag.
          include: ["**/*.test.ts", ...[...isolated, realModel].map((pattern) => `!${pattern}`)],
          isolate: false,
          setupFiles: [join(root, "scripts/reset-worker.mjs")],
        },
      },
      { extends: true, test: { name: "isolated", include: isolated } },
      {
        extends: true,
        test: { name: "real model", include: [realModel], setupFiles: [join(root, "scripts/one-core.mjs")] },
      },
    ],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // One more than the cores, which would otherwise stand idle while a test waits for a process or a lease.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: LongestFirst },
    // Tests under tests/ use the built package, as Node itself would load it.
    server: { deps: { external: [/\/dist\//] } },
  },
});
