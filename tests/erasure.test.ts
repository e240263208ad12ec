import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { agent, createRuntime, tool, z } from "../dist/index.js";
import { scriptedModel } from "../dist/testing.js";
import { describeOnPostgres } from "../packages/infra/src/postgres/postgres.fixture.ts";
import { launch, project } from "./project.fixture.ts";

// Each user's text holds a word of their own, which no stemmer changes, and their vectors a number of their own.
const [gone, kept] = [
  { id: "zqgoneqz", number: 0.123456 },
  { id: "zqkeptqz", number: 0.654321 },
];
const file = (text) => ({ type: "file", mediaType: "application/pdf", data: btoa(`%PDF-1.4 ${text}`.padEnd(900)) });
const sharedFile = file("the same for both");
const smallFile = { ...sharedFile, data: btoa("%PDF-1.4") };

async function open(store, more) {
  const input = z.object({ text: z.string() });
  const look = tool({
    name: "look",
    description: "",
    effect: "read",
    input,
    execute: ({ text }) => text.repeat(3_000),
  });
  const model = scriptedModel(({ messages }) => {
    const [{ text }] = messages.at(-1).content;
    return text ? { calls: ["look", "remember"].map((name) => ({ name, input: { text } })) } : "ok";
  });
  const agents = [
    agent({ name: "own", model, tools: [look], memory: true }),
    agent({ name: "common", model, tools: [look], memory: { per: "scope" } }),
  ];
  const embed = async (texts) => texts.map((text) => Array(8).fill((text.includes(gone.id) ? gone : kept).number));
  const runtime = await createRuntime({ agents, store, memory: { embedding: { id: "toy", embed } }, ...more });
  onTestFinished(() => runtime.close());
  return runtime;
}

/** Gives each user three sessions, each with an artifact, three attachments and a memory. One memory is the scope's. */
async function fill(runtime) {
  for (const [at, name] of ["own", "own", "common"].entries()) {
    // In the other order, the session that is kept would be shown the scope's memory of the one that goes.
    for (const { id } of [kept, gone]) {
      const content = [{ type: "text", text: `${id} ${at} ` }, file(id), sharedFile, smallFile];
      const options = { scope: "acme", user: { id }, session: `${id}-${at}` };
      await (await runtime.start(name, [{ role: "user", content }], options)).outcome();
    }
  }
}

async function expectOnlyKept(runtime) {
  expect((await runtime.sessions()).map(({ user }) => user)).toEqual(Array(3).fill(kept.id));
  expect(await runtime.memory("acme").list()).toMatchObject([{ text: expect.stringContaining(kept.id) }]);
  expect(JSON.stringify(await runtime.history(`${kept.id}-0`))).toContain(sharedFile.data);
  expect(await runtime.verify()).toMatchObject({ ok: true });
}

/** What the store's files hold of a user. Another process reads them, since closing a file drops this one's locks. */
async function tracesOf({ id, number }, folder) {
  const script = `for (const name of fs.readdirSync(".")) if (name.startsWith("s.db")) console.log(fs.readFileSync(name, "hex"))`;
  const { stdout } = await launch(process.execPath, ["-e", script], { cwd: folder });
  const traces = {
    // The full-text index leaves out the start that a word shares with the one before.
    text: Buffer.from(id.slice(2)),
    attachment: Buffer.from(file(id).data),
    vector: Buffer.from(new Float32Array(8).fill(number).buffer),
  };
  return Object.keys(traces).filter((kind) => stdout.includes(traces[kind].toString("hex")));
}

const everything = ["text", "attachment", "vector"];
const eraseGone = ["erase", "--scope", "acme", "--user", gone.id];

/** A process that erases, and is killed as it calls this method of its store for the second time, or `purge`. */
const killedAt = (method) => `import { createRuntime, openStore } from "belay-agent";
const store = await openStore(process.argv[2]);
let calls = ${method === "purge" ? 1 : 0};
const fatal = (...given) => (++calls === 2 ? process.kill(process.pid, "SIGKILL") : store.${method}(...given));
const runtime = await createRuntime({ agents: [], store: { ...store, ${method}: fatal } });
await runtime.erase({ scope: "acme", user: "${gone.id}" });`;

/** Fills a store, and kills an erasure of it. Gives a runtime that sweeps. */
async function afterKill(method, store, { folder }) {
  const runtime = await open(store, { sweepMs: false });
  await fill(runtime);
  const { code } = await launch(process.execPath, ["--input-type=module", "-", store], {
    cwd: folder,
    input: killedAt(method),
  });
  expect(code).toBe("SIGKILL");
  return runtime;
}

describe("on SQLite", () => {
  it("leaves no byte of the user, while another process has the file open", async () => {
    const { folder, json } = project();
    const store = `sqlite:${join(folder, "s.db")}`;
    const runtime = await open(store);
    await fill(runtime);
    await runtime.deleteSession(`${gone.id}-0`);
    expect(await tracesOf(gone, folder)).toEqual(everything);

    const counts = { sessions: 2, runs: 2, artifacts: 2, attachments: 6, memories: 3 };
    expect(await json(...eraseGone, "--store", store)).toEqual({ code: 0, value: counts });
    expect([await tracesOf(gone, folder), await tracesOf(kept, folder)]).toEqual([[], everything]);
    await expectOnlyKept(runtime);

    expect(await runtime.erase({ scope: "acme" })).toMatchObject({ sessions: 3, memories: 3 });
    expect(await tracesOf(kept, folder)).toEqual([]);
  });

  it("does not report success for a store that is not there", async () => {
    const { code, stderr } = await project().belay([...eraseGone, "--store", "sqlite:mistyped.db"]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/There is no store at .*mistyped.db/)]);
  });

  it.each(["deleteSession", "purge"])("is finished by the sweep after SIGKILL at %s", async (method) => {
    const shop = project();
    const store = `sqlite:${join(shop.folder, "s.db")}`;
    const runtime = await afterKill(method, store, shop);
    expect(await tracesOf(gone, shop.folder)).toContain("text");
    await open(store, { sweepMs: 100 });
    await expect.poll(() => tracesOf(gone, shop.folder), { timeout: 30_000, interval: 500 }).toEqual([]);
    await expectOnlyKept(runtime);
  });
});

describeOnPostgres("on PostgreSQL", (postgres) => {
  it("leaves no row of the user, when it is asked for again after SIGKILL", async () => {
    const [shop, url] = [project(), await postgres.database()];
    const runtime = await afterKill("deleteSession", url, shop);
    expect((await shop.belay([...eraseGone, "--store", url])).stdout).toBe(
      "Erased 2 sessions, 2 runs, 2 artifacts, 6 attachments and 0 memories.\n",
    );
    const dump = await postgres.dump(url);
    const traces = ({ id, number }) => [id, file(id).data, `${number}`].map((trace) => dump.includes(trace));
    expect([traces(gone), traces(kept)]).toEqual([Array(3).fill(false), Array(3).fill(true)]);
    await expectOnlyKept(runtime);
  });
});
