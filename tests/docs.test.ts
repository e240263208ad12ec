import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { launch, modelServer, project, root } from "./project.fixture.ts";

const pages = [
  "README.md",
  "CONTRIBUTING.md",
  ...readdirSync(join(root, "docs"), { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
].map((path) => ({
  path,
  text: readFileSync(join(root, path), "utf8"),
}));

it("has examples that compile against the built package, and run", async () => {
  const examples = pages.flatMap(({ path, text }) =>
    [...text.matchAll(/^```ts\n(.*?)^```/gms)].map(([, code], at) => [`${path.replace(/\W/g, "-")}-${at}.mts`, code]),
  );
  expect(examples.length).toBeGreaterThan(4);
  const compilerOptions = { strict: true, module: "nodenext", target: "es2023", types: ["node"] };
  const { folder } = project({ ...Object.fromEntries(examples), "tsconfig.json": JSON.stringify({ compilerOptions }) });
  symlinkSync(join(root, "node_modules/@types"), join(folder, "node_modules/@types"), "junction");
  const compiler = join(root, "node_modules/typescript/bin/tsc");
  expect(await launch(process.execPath, [compiler], { cwd: folder })).toMatchObject({ code: 0, stdout: "" });

  const { env } = await modelServer(() => "An answer.");
  for (const [name] of examples) {
    const { code, stderr } = await launch(process.execPath, [name.replace(/ts$/, "js")], { cwd: folder, env });
    expect({ name, code, stderr }).toEqual({ name, code: 0, stderr: "" });
  }
});

it("links only to files that exist", () => {
  const links = pages.flatMap(({ path, text }) =>
    [...text.matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) => join(dirname(path), target)),
  );
  expect(links.length).toBeGreaterThan(20);
  expect(links.filter((link) => !existsSync(join(root, link)))).toEqual([]);
});

it("links only to headings that exist", () => {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const headings = new Set(
    pages.flatMap(({ path, text }) =>
      [...text.matchAll(/^#+ (.*)/gm)].map(([, heading]) => `${path}#${slug(heading)}`),
    ),
  );
  const links = pages.flatMap(({ path, text }) =>
    [...text.matchAll(/\]\(((?:[\w./-]+\.md)?)(#[^)]+)\)/g)].map(
      ([, file, anchor]) => (file ? join(dirname(path), file) : path) + anchor,
    ),
  );
  expect(links.length).toBeGreaterThan(20);
  expect(links.filter((link) => !headings.has(link))).toEqual([]);
});
