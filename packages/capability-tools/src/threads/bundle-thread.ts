import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

/**
 * Bundles a worker thread's program, with its libraries, into one script. A thread that starts from such text needs no
 * file, so it works however an application is bundled. `inputs` are the files that went into it.
 *
 * Only a `*.embedded.ts` module may import this. The package's build runs such a module and keeps just its exports.
 */
export function bundleThread(entry: URL): { script: string; inputs: string[] } {
  const { outputFiles, metafile } = buildSync({
    entryPoints: [fileURLToPath(entry)],
    bundle: true,
    platform: "node",
    target: "node20.19",
    // This picks the build of QuickJS that does not need `import.meta`.
    conditions: ["iife"],
    loader: { ".wasm": "binary" },
    minifyWhitespace: true,
    metafile: true,
    write: false,
  });
  return { script: outputFiles.map(({ text }) => text).join(""), inputs: Object.keys(metafile.inputs) };
}
