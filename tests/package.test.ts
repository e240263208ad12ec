import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, it } from "vitest";
import { WebSocket } from "ws";
import { httpApp } from "../apps/server/src/http/app.ts";
import { Service } from "../apps/server/src/service.ts";
import { project, root } from "./project.fixture.ts";

const manifestOf = (folder) => JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));

it("accepts every release of each peer's tested major version, since npm enforces even an optional peer", () => {
  const tested = manifestOf("packages/capability-llm").devDependencies;
  for (const [name, range] of Object.entries(manifestOf(".").peerDependencies))
    expect(range, name).toBe(`^${/\d+/.exec(tested[name])}.0.0`);
});

it("exports these names, which once released can never be taken back", async () => {
  const entries = ["index", "testing", "server", "client"];
  const files = entries.map((entry) => join(root, `dist/${entry}.d.ts`));
  const program = ts.createProgram(files, { module: ts.ModuleKind.NodeNext, types: [] });
  const checker = program.getTypeChecker();
  const lines = [];
  for (const [at, entry] of entries.entries()) {
    const values = Object.keys(await import(join(root, `dist/${entry}.js`)));
    const declared = checker
      .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(files[at])))
      .map(({ name }) => name);
    expect(declared).toEqual(expect.arrayContaining(values));
    lines.push(...declared.sort().map((name) => `${entry} ${values.includes(name) ? "value" : "type"} ${name}\n`));
  }
  await expect(lines.join("")).toMatchFileSnapshot("public-exports.txt");
});

it("has these commands and flags, which once released can never be taken back", async () => {
  const { belay } = project();
  const section = (help, title) => help.split(`\n${title}:\n`)[1]?.split("\n\n")[0] ?? "";
  async function linesOf(words) {
    const { stdout: help } = await belay([...words, "--help"]);
    const usage = /^Usage: (.*)/.exec(help)[1].replace(/ \[(options|command)\]/g, "");
    const flags = section(help, "Options")
      .match(/(?<=^ {2})-\S+(?: \S+)*/gm)
      .filter((flag) => !flag.endsWith("--help"));
    const lines = [usage, ...flags.map((flag) => `${["belay", ...words].join(" ")} ${flag}`)];
    for (const name of section(help, "Commands").match(/(?<=^ {2})(?!help)\w+/gm) ?? [])
      lines.push(...(await linesOf([...words, name])));
    return lines;
  }
  await expect(`${(await linesOf([])).join("\n")}\n`).toMatchFileSnapshot("public-commands.txt");
}, 180_000);

/** What the router itself holds, described in OpenAPI or not. */
async function routerRoutes() {
  const service = await Service.open({ agents: [], store: "memory" }, { isLocal: true });
  const { routes } = httpApp(service);
  await service.hosted.runtime.close();
  return routes
    .map(({ method, path }) => `${method} ${path.replace(/:(\w+)/g, "{$1}")}`)
    .filter((route) => route !== "ALL /*");
}

it("has these routes, which once released can never be taken back", async () => {
  const { api, url } = await project({ "belay.yaml": "agents: []" }).stay(["serve", "--port", "0"]);
  const { paths, components } = await api("/openapi.json");
  const fieldsOf = (schema = {}) => {
    const {
      properties = {},
      anyOf = [],
      oneOf = [],
    } = schema.$ref ? components.schemas[schema.$ref.split("/").at(-1)] : schema;
    return [...new Set([...Object.keys(properties), ...[...anyOf, ...oneOf].flatMap(fieldsOf)])];
  };
  const lines = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { parameters = [], requestBody, responses }]) => {
      const query = parameters.filter((one) => one.in === "query").map(({ name }) => `?${name}`);
      const [takes, gives] = [requestBody, responses[200]].map((part) =>
        fieldsOf(part?.content?.["application/json"]?.schema),
      );
      return `${[method.toUpperCase(), path, ...query, ...takes, "->", ...gives].join(" ")}\n`;
    }),
  );
  const described = lines.map((line) => line.split(" ", 2).join(" "));
  const routed = await routerRoutes();
  expect(routed).toEqual(expect.arrayContaining(described));
  lines.push(...routed.filter((route) => !described.includes(route)).map((route) => `${route} ->\n`));

  // An upgrade never reaches the router.
  const socket = new WebSocket(`${url.replace("http", "ws")}/v1/ws`);
  await once(socket, "open");
  socket.terminate();
  lines.push(`UPGRADE ${new URL(socket.url).pathname} ->\n`);
  await expect(lines.sort().join("")).toMatchFileSnapshot("public-routes.txt");
});

it("depends on, or bundles with its licence, exactly what its packages do, and knows its version", async () => {
  const folders = ["packages", "apps"].flatMap((group) =>
    readdirSync(join(root, group)).map((name) => join(group, name)),
  );
  const needed = folders.flatMap((folder) => Object.entries(manifestOf(folder).dependencies ?? {}));
  const { dependencies, version } = manifestOf(".");
  const licences = readFileSync(join(root, "dist/LICENSES.txt"), "utf8");
  const isBundled = (name) => name.startsWith("@agent/") || (name !== "zod" && licences.includes(`Name: ${name}\n`));
  expect(Object.fromEntries(needed.filter(([name]) => !isBundled(name)))).toEqual(dependencies);
  expect((await project().belay(["--version"])).stdout).toBe(`${version}\n`);
});
