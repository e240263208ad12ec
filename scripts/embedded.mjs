// A `*.embedded.ts` module makes text that the package must carry: a worker thread's script, or the Studio's files.
// An application's bundler cannot lose that text, as it would lose a file.
import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createJiti } from "jiti";

/**
 * A plugin that runs each such module, and puts the values of its exports in its place. The export `inputs` lists the
 * files that the text was made from, and the licence of each library among them is added to the file `notices`.
 */
export function embedded(notices) {
  const libraries = new Set();
  return {
    name: "embedded",
    async load(id) {
      if (!id.endsWith(".embedded.ts")) return undefined;
      const { inputs, ...values } = await createJiti(import.meta.url, { fsCache: false }).import(id);
      for (const input of inputs) {
        const [folder] = /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input) ?? [];
        if (folder) libraries.add(folder);
      }
      return Object.entries(values)
        .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`)
        .join("\n");
    },
    writeBundle: () => appendFileSync(notices, [...libraries].sort().map(noticeOf).join("")),
  };
}

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => /^licen[cs]e/i.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8"));
  return `\n\n---\n\nName: ${name}\nVersion: ${version}\nLicense: ${license}\nLicense Text:\n===\n\n${texts.join("\n")}`;
}
