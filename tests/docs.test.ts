import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { launch, modelServer, project, root } from "./project.fixture.ts";

const read = (path) => readFileSync(join(root, path), "utf8");
const fence = /^```(\w*)\n(.*?)^```$/gms;

const manual = readdirSync(join(root, "docs"), { recursive: true })
  .filter((name) => name.endsWith(".md"))
  .map((name) => join("docs", name));
const readmes = ["apps", "examples", "packages"]
  .flatMap((group) => readdirSync(join(root, group)).map((name) => join(group, name, "README.md")))
  .filter((path) => existsSync(join(root, path)));
const pages = ["README.md", "CONTRIBUTING.md", ...manual];

/** A page without its code blocks, in which a comment can look like a heading. */
const prose = (path) => read(path).replace(fence, "");

const blocks = (language) =>
  pages.flatMap((path) =>
    [...read(path).matchAll(fence)].filter(([, given]) => given === language).map(([, , code]) => ({ path, code })),
  );

/** A page's links within the repository, with each `file` given from the repository's root. */
const linksOf = (path) =>
  [...prose(path).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, target, anchor]) => ({
    from: path,
    file: target ? join(dirname(path), target) : path,
    anchor,
  }));
const links = [...pages, ...readmes].flatMap(linksOf);

const anchorsOf = (path) =>
  [...prose(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

it("has examples that compile against the built package, and run", async () => {
  const examples = blocks("ts").map(({ path, code }, at) => [`${path.replace(/\W/g, "-")}-${at}.mts`, code]);
  expect(examples.filter(([name]) => name.startsWith("docs-guides-")).length).toBeGreaterThan(4);
  // A project made by `tsc --init` has exactOptionalPropertyTypes.
  const compilerOptions = {
    strict: true,
    exactOptionalPropertyTypes: true,
    module: "nodenext",
    target: "es2023",
    types: ["node"],
  };
  const { folder } = project({ ...Object.fromEntries(examples), "tsconfig.json": JSON.stringify({ compilerOptions }) });
  symlinkSync(join(root, "node_modules/@types"), join(folder, "node_modules/@types"), "junction");
  const compiler = join(root, "node_modules/typescript/bin/tsc");
  expect(await launch(process.execPath, [compiler], { cwd: folder })).toMatchObject({ code: 0, stdout: "" });

  const { env } = await modelServer(() => "An answer.");
  // The tutorial's files need the project that it builds, so tutorial.test.ts runs them.
  for (const [name] of examples.filter(([name]) => !name.startsWith("docs-tutorial-"))) {
    const { code, stderr } = await launch(process.execPath, [name.replace(/ts$/, "js")], { cwd: folder, env });
    expect({ name, code, stderr }).toEqual({ name, code: 0, stderr: "" });
  }
});

it.each([
  ["yaml", parse],
  ["json", JSON.parse],
])("has %s blocks that parse", (language, parser) => {
  expect(blocks(language)).not.toEqual([]);
  for (const { path, code } of blocks(language)) expect(() => parser(code), path).not.toThrow();
});

it("links only to files that exist", () => {
  expect(links.length).toBeGreaterThan(20);
  expect(links.filter(({ file }) => !existsSync(join(root, file)))).toEqual([]);
});

it("links only to headings that exist", () => {
  const anchored = links.filter(({ file, anchor }) => anchor !== undefined && file.endsWith(".md"));
  expect(anchored.length).toBeGreaterThan(20);
  expect(anchored.filter(({ file, anchor }) => !anchorsOf(file).includes(anchor))).toEqual([]);
});

it("starts each guide with an example", () => {
  const guides = manual.filter((path) => dirname(path) === join("docs", "guides"));
  expect(guides.length).toBeGreaterThan(4);
  // The title, at most one short paragraph, and then code.
  expect(guides.filter((path) => !/^# .*\n\n((.+\n){1,2}\n)?```/.test(read(path)))).toEqual([]);
});

it("lists every page in the index", () => {
  const index = join("docs", "README.md");
  const listed = [...read(index).matchAll(/^- \[.*?\]\((.*?)\)/gm)].map(([, target]) => join("docs", target));
  expect(listed.sort()).toEqual(manual.filter((path) => path !== index).sort());
});

it("has every export and every command in the index", () => {
  const names = [
    ...read("tests/public-exports.txt").match(/(?<= (?:value|type) )\w+/g),
    ...read("tests/public-commands.txt").match(/^belay [a-z]+/gm),
  ];
  const [, index] = read("docs/README.md").split("## Index of names and options");
  expect(names.filter((name) => !index.includes(`\`${name}\``))).toEqual([]);
});
