import { defineConfig } from "vitest/config";

// Workspace packages resolve to their source, so a package's tests need no build.

export default defineConfig({
  ssr: { resolve: { conditions: ["belay-source", "node"] } },
  test: {
    include: ["**/*.test.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: "100%",
    // Tests under tests/ use the built package, as Node itself would load it.
    server: { deps: { external: [/\/dist\//] } },
  },
});
