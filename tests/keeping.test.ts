import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { modelServer, project } from "./project.fixture.ts";

const config = "agents:\n  - name: a\n    model: auto\n    memory: { recall: true }\n";

it("ingests, lists, searches and forgets memories, with no model and each scope apart", async () => {
  const { belay, json, folder } = project({ "belay.yaml": config, "blob.txt": "\0\u0001\0\0\u0002binary" });
  mkdirSync(join(folder, "docs"));
  const save = (name, text) => writeFileSync(join(folder, "docs", name), text);
  save("faq.md", "# Returns\nWithin 30 days.\n# Shipping\nFree.");
  save("中文.txt", Buffer.from("\ufeff退款需要三天。\r\n", "utf16le"));
  const memory = async (...args) => (await json("memory", ...args, "--scope", "shop")).value;
  expect(await memory("ingest", "docs")).toEqual([
    { source: "docs/faq.md", chunks: 2 },
    { source: "docs/中文.txt", chunks: 1 },
  ]);
  expect(await memory("search", "退款")).toMatchObject([{ text: "退款需要三天。", source: "docs/中文.txt", uses: 0 }]);
  expect((await json("memory", "search", "returns")).value).toEqual([]);

  save("faq.md", "# Returns\nWithin 60 days.");
  expect(await belay(["memory", "ingest", "docs/faq.md", "blob.txt", "--scope", "shop"])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/blob.txt is not UTF-8/),
  });
  expect(await memory("list")).toHaveLength(3);
  await memory("ingest", "./docs/../docs/faq.md");
  expect((await belay(["memory", "--scope", "shop", "--source", "docs/faq.md"])).stdout).toMatch(
    /^ID.*\nm_\w+ +0\.50 +docs\/faq\.md +Returns Within 60 days\.\n$/,
  );

  const { id } = await memory("add", "A passing thought.", "--importance", "0.1");
  expect([(await belay(["memory", "forget", id])).code, (await belay(["memory", "forget"])).code]).toEqual([1, 2]);
  expect([await memory("forget", "--below", "0.2"), await memory("forget", "--source", "docs/faq.md")]).toEqual([
    { forgotten: 1 },
    { forgotten: 1 },
  ]);
  expect(await memory("list")).toHaveLength(1);
});

it("ingests a folder's pages as text, and names the files that it skips", async () => {
  const page = "<h1>Hours</h1><script>track()</script><p>Nine to five.</p>";
  const { belay, json } = project({ "belay.yaml": config, "a.md": "A.", "b.html": page, "c.pdf": "%PDF-1.4" });
  expect(await belay(["memory", "ingest", "."])).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^a.md: 1 chunk\nb.html: 1 chunk\n.*Skipped c.pdf. It is not text/s),
  });
  expect((await json("memory", "--source", "b.html")).value).toMatchObject([{ text: "Hours\nNine to five." }]);
});

it("names a flag that had no effect", async () => {
  const { belay } = project();
  expect((await belay(["init", "--store", "memory"])).stderr).toBe("--store had no effect on this command.\n");
  expect((await belay(["runs", "--store", "memory"])).stderr).toBe("");
  expect((await belay(["runs", "--store", "memory", "--profile", "test"])).stderr).toMatch(/^--profile had no effect/);
});

it("follows linked folders once, and forgets a folder by any path to it", async () => {
  const { json, folder } = project({ "belay.yaml": config, "docs.md": "Kept." });
  for (const name of ["docs", "elsewhere"]) mkdirSync(join(folder, name));
  writeFileSync(join(folder, "elsewhere", "a.md"), "Linked.");
  symlinkSync(join(folder, "elsewhere"), join(folder, "docs", "linked"), "junction");
  symlinkSync(join(folder, "docs"), join(folder, "docs", "loop"), "junction");
  const sources = async (...args) => (await json("memory", ...args)).value.map(({ source }) => source);
  expect(await sources("ingest", "docs", "docs.md")).toEqual(["docs/linked/a.md", "docs.md"]);
  expect((await json("memory", "forget", "--source", "./docs/")).value).toEqual({ forgotten: 1 });
  expect(await sources("list")).toEqual(["docs.md"]);
});

it.each([
  [
    "belay.yaml",
    `secrets: [hunter2hunter2]\nagents:\n  - name: a\n    model:\n      - { provider: openai, id: m, apiKey: "\${MINE}" }\n      - { provider: groq, id: m, apiKey: "\${UNSET}" }\n`,
  ],
  [
    "belay.config.ts",
    `export default { secrets: ["hunter2hunter2"], agents: [{ name: "a", model: { provider: "openai", id: "m", apiKey: process.env.MINE } }] };`,
  ],
])("keeps the credentials of %s out of memories", async (name, text) => {
  const { belay } = project({ [name]: text });
  const env = { MINE: "sesame-open-123" };
  const { stdout } = await belay(["memory", "add", "Use hunter2hunter2 or sesame-open-123.", "--json"], { env });
  expect(JSON.parse(stdout).text).toBe("Use [redacted] or [redacted].");
});

it("consolidates a session, recalls from it, and lists, shows, rewinds, clears, prunes and deletes sessions", async () => {
  const replies = ["Noted.", '{"facts":[{"text":"Ann drinks tea."}]}'];
  const { env } = await modelServer(() => replies.shift() ?? "Tea.");
  const { belay, json } = project({ "belay.yaml": config });
  await belay(["run", "I drink tea.", "--session", "one", "--scope", "ann"], { env });
  expect((await belay(["memory", "consolidate", "one"], { env })).stdout).toContain("Ann drinks tea.");
  expect((await belay(["run", "What do I drink?", "--session", "two", "--scope", "ann"], { env })).stderr).toContain(
    "recalled 1 memory",
  );

  expect((await belay(["sessions"])).stdout).toMatch(/^SESSION.*\ntwo +ann +done .*What do I drink\?\none /);
  expect((await belay(["sessions", "show", "one"])).stdout).toBe("user: I drink tea.\nassistant: Noted.\n");
  const { runId } = (await json("runs", "--session", "two")).value[0];
  expect((await json("sessions", "rewind", "two", "--before", runId)).value).toEqual({ session: "two", runs: [runId] });
  expect((await belay(["sessions", "rewind", "two", "--before", runId])).stdout).toContain("nothing changed");
  expect((await json("sessions", "show", "two")).value).toEqual([]);
  await belay(["sessions", "clear", "one"]);
  expect((await json("sessions", "show", "one")).value).toEqual([]);
  expect((await belay(["sessions", "prune", "--older-than", "30"])).stderr).toMatch(/Write it as in 30d/);
  expect((await json("sessions", "prune", "--older-than", "30d")).value).toEqual([]);
  expect([
    (await belay(["sessions", "delete", "one"])).code,
    (await belay(["sessions", "delete", "one"])).code,
  ]).toEqual([0, 1]);
  expect((await json("sessions", "prune", "--older-than", "0s")).value).toEqual(["two"]);
  expect((await json("memory", "list", "--scope", "ann")).value).toHaveLength(1);
});
