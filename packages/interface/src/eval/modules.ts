import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";

const code = /\.[cm]?[jt]sx?$/;
const word = /[^\s"'`#,;:|()[\]{}]+/g;

/**
 * The modules that these files name by a relative path, and those that the modules name in turn. It takes any word
 * that could be a path for one, so it may find too many.
 */
export function modulesOf(files: readonly string[]): string[] {
  const found = new Set(files);
  for (const file of found) {
    // Without its zero bytes, a path in UTF-16 reads as one in UTF-8 does.
    const words = readFileSync(file, "utf8").replaceAll("\0", "").replaceAll("\\", "/").match(word);
    for (const name of new Set(words)) {
      if (!/^\.\.?\//.test(name) && !code.test(name)) continue;
      const path = resolve(dirname(file), name);
      const guesses = [path, path.replace(/js(x?)$/, "ts$1")];
      for (const ending of [".ts", ".js", ".tsx", "/index.ts", "/index.js"]) guesses.push(path + ending);
      for (const one of guesses) if (code.test(one) && !one.includes("node_modules") && isFile(one)) found.add(one);
    }
  }
  return [...found].filter((path) => !files.includes(path));
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
