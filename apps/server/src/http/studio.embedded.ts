// The package's build runs this module and keeps just its exports, so the Studio needs no files when it is served.
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const studio = new URL("../../../studio/", import.meta.url);

const { outputFiles, metafile } = buildSync({
  entryPoints: [fileURLToPath(new URL("src/main.tsx", studio))],
  bundle: true,
  format: "esm",
  target: "es2023",
  conditions: ["belay-source"],
  jsx: "automatic",
  jsxImportSource: "preact",
  minify: true,
  metafile: true,
  write: false,
});

const assets = readdirSync(new URL("public/assets", studio)).map((name) => `assets/${name}`);

/** The text of each of the Studio's files, by its path. */
export const files: Record<string, string> = Object.fromEntries([
  ["assets/studio.js", outputFiles.map(({ text }) => text).join("")],
  ...["index.html", ...assets].map((name) => [name, readFileSync(new URL(`public/${name}`, studio), "utf8")]),
]);

/** The files that went into the Studio's script. */
export const inputs: string[] = Object.keys(metafile.inputs);
