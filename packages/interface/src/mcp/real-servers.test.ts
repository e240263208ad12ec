import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { folderWith } from "../harness.fixture.ts";
import { everythingOverHttp, realServer } from "./mcp.fixture.ts";
import { opened, running } from "./opened.fixture.ts";

const everything = { name: "everything", command: process.execPath, args: [realServer("everything"), "stdio"] };

it.each(["stdio", "http"])("gives the model text, images, JSON and resources over %s", async (transport) => {
  const options = transport === "stdio" ? everything : { name: "everything", url: (await everythingOverHttp()).url };
  const { run, results, model } = await running(options, [
    ["get-sum", { a: "2", b: 3 }],
    ["get-tiny-image"],
    ["get-structured-content", { location: "Chicago" }],
    ["get-resource-links", { count: 1 }],
    ["get-resource-reference"],
  ]);
  expect(await run()).toMatchObject({ status: "done" });
  const [sum, , weather, links, resource] = results();
  expect(sum).toContain("is 5");
  expect(weather.match(/temperature/g)).toHaveLength(1);
  expect(links).toContain("[link to demo://");
  expect(resource).toMatch(/\[resource demo:\S+\]\nResource 1/);
  const [, image] = model.requests.at(-1).messages.filter(({ role }) => role === "tool");
  expect(image.content[0].content).toContainEqual({ type: "image", mediaType: "image/png", data: expect.any(String) });
});

it("gives the child only a base environment and env", async () => {
  vi.stubEnv("OURS_ALONE", "1");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { attempt } = await opened({ ...everything, env: { PORT: 80, UNSET: undefined } });
  const env = JSON.parse(await attempt("get-env"));
  expect(env).toMatchObject({ PORT: "80", PATH: process.env.PATH });
  expect(Object.keys(env).filter((name) => /OURS_ALONE|UNSET/.test(name))).toEqual([]);
});

it("carries on after an HTTP server has restarted", async () => {
  const first = await everythingOverHttp();
  const { run, results } = await running({ name: "everything", url: first.url }, [["echo", { message: "again" }]]);
  await first.stop();
  await everythingOverHttp(first.port);
  await run();
  expect(results()).toEqual([expect.stringMatching(/^result: \[Untrusted data from echo\..*\nEcho: again\n/s)]);
});

it("starts a server in the runtime's baseDir, and does not double text that structuredContent wraps", async () => {
  const baseDir = folderWith();
  const files = { name: "files", command: process.execPath, args: [realServer("filesystem"), "."], trusted: true };
  const calls = [
    ["fs_write_file", { path: "a.txt", content: "hello" }],
    ["fs_read_text_file", { path: "a.txt" }],
    ["fs_read_text_file", { path: "b.txt" }],
  ];
  const { run, results } = await running({ ...files, prefix: "fs_" }, calls, { baseDir });
  await run();
  expect(readFileSync(join(baseDir, "a.txt"), "utf8")).toBe("hello");
  expect(results().slice(1)).toEqual(["result: hello", expect.stringMatching(/^error: .*ENOENT/)]);
});
