import { readFileSync } from "node:fs";
import { join } from "node:path";
import { textOf } from "@agent/contracts";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { folderWith } from "../folder.fixture.ts";
import { everythingOverHttp, realServer } from "./mcp.fixture.ts";
import { opened } from "./opened.fixture.ts";

const everything = { name: "everything", command: process.execPath, args: [realServer("everything"), "stdio"] };

describe("the tools of a published server", () => {
  const thought = { thought: "Hm.", nextThoughtNeeded: false, thoughtNumber: 1, totalThoughts: 1 };
  const entity = { name: "Ann", entityType: "person", observations: [] };
  const edit = { path: "a.txt", edits: [{ oldText: "a", newText: "b" }] };

  it.each([
    [
      "everything",
      "get-structured-content",
      { location: "Chicago" },
      { location: "Paris" },
      ["simulate-research-query"],
    ],
    ["filesystem", "edit_file", edit, { ...edit, edits: [{ oldText: "a" }] }, []],
    ["memory", "create_entities", { entities: [entity] }, { entities: [{ ...entity, observations: [{}] }] }, []],
    ["sequential-thinking", "sequentialthinking", thought, { ...thought, thoughtNumber: 0 }, []],
  ])("%s all load, and check their arguments", async (name, tool, good, bad, tasks) => {
    const baseDir = folderWith({ "a.txt": "a" });
    const args = [realServer(name), name === "filesystem" ? "." : "stdio"];
    const env = { MEMORY_FILE_PATH: join(baseDir, "memory.jsonl") };
    const { tools, get, logs, perform } = await opened({ name, command: process.execPath, args, env }, baseDir);
    expect(logs.filter(({ level }) => level === "warn")).toMatchObject(
      tasks.map((tool) => ({ tool, problem: expect.stringContaining("only as a task") })),
    );
    for (const { inputSchema, validate } of tools.list()) {
      expect((await validate({})).ok).toBe(!inputSchema.required?.length);
    }
    expect((await get(tool).validate(bad)).ok).toBe(false);
    expect((await perform(tool, good)).status).toBe("success");
  });
});

it.each(["stdio", "http"])("gives the model text, images, JSON and resources over %s", async (transport) => {
  const options = transport === "stdio" ? everything : { name: "everything", url: (await everythingOverHttp()).url };
  const { perform } = await opened(options);
  const results = await Promise.all([
    perform("get-sum", { a: "2", b: 3 }),
    perform("get-tiny-image"),
    perform("get-structured-content", { location: "Chicago" }),
    perform("get-resource-links", { count: 1 }),
    perform("get-resource-reference"),
  ]);
  expect(results.map(({ status }) => status)).toEqual(Array(5).fill("success"));
  const [sum, , weather, links, resource] = results.map(({ output }) => textOf(output.content));
  expect(sum).toContain("is 5");
  expect(weather.match(/temperature/g)).toHaveLength(1);
  expect(links).toContain("[link to demo://");
  expect(resource).toMatch(/\[resource demo:\S+\]\nResource 1/);
  const [, image] = results;
  expect(image.output.content).toContainEqual({ type: "image", mediaType: "image/png", data: expect.any(String) });
});

it("gives the child only a base environment, envFile and env", async () => {
  vi.stubEnv("OURS_ALONE", "1");
  onTestFinished(() => void vi.unstubAllEnvs());
  const baseDir = folderWith({ "shop.env": "PORT=1\nSHOP_TOKEN=from-the-file" });
  const options = { ...everything, env: { PORT: 80, UNSET: undefined }, envFile: "shop.env" };
  const { attempt, secrets } = await opened(options, baseDir);
  expect(secrets).toEqual(["from-the-file"]);
  const env = JSON.parse(await attempt("get-env"));
  expect(env).toMatchObject({ PORT: "80", SHOP_TOKEN: "from-the-file", PATH: process.env.PATH });
  expect(Object.keys(env).filter((name) => /OURS_ALONE|UNSET/.test(name))).toEqual([]);
});

it("starts a server in the host's baseDir, and does not double text that structuredContent wraps", async () => {
  const baseDir = folderWith();
  const files = { name: "files", command: process.execPath, args: [realServer("filesystem"), "."], trusted: true };
  const { attempt } = await opened({ ...files, prefix: "fs_" }, baseDir);
  await attempt("fs_write_file", { path: "a.txt", content: "hello" });
  const read = await Promise.all(["a.txt", "b.txt"].map((path) => attempt("fs_read_text_file", { path })));
  expect(readFileSync(join(baseDir, "a.txt"), "utf8")).toBe("hello");
  expect(read).toEqual(["hello", expect.stringMatching(/^correctable: .*ENOENT/)]);
});
