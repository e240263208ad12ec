import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { createRuntime } from "../dist/index.js";
import { describeOnPostgres } from "../packages/infra/src/postgres/postgres.fixture.ts";
import { folderWith, project, root } from "./project.fixture.ts";
import { program } from "./stores/agents.mjs";

const sample = (name) => join(root, "tests/stores", name);
const versions = readdirSync(sample(".")).flatMap((name) => /^(.*)\.db$/.exec(name)?.[1] ?? []);

function sqliteCopy(version) {
  const path = join(folderWith({}), "belay.db");
  copyFileSync(sample(`${version}.db`), path);
  return `sqlite:${path}`;
}

async function expectWhole(store, version) {
  const refunds = [];
  const runtime = await createRuntime({ ...program({ refunds }), store });
  onTestFinished(() => runtime.close());
  const clean = { ok: true, sessions: 9, database: [], damaged: [], repaired: [], unchecked: [] };
  expect(await runtime.verify()).toEqual(clean);
  const runs = await runtime.runs();
  expect(Object.fromEntries(runs.map(({ runId, status }) => [runId, status]))).toEqual({
    ...{ done: "done", long: "done", failed: "failed", write: "running", read: "running", queued: "queued" },
    ...{ approval: "paused", question: "paused", child: "paused", flow: "paused" },
  });
  const search = async (query) => (await runtime.runs(query)).map(({ runId }) => runId);
  expect(await search({ text: '"CENTS":5} refunded', since: runs.at(-1).createdAt })).toEqual(["done"]);
  expect(await search({ text: "order?", status: "paused" })).toEqual(["question"]);
  expect(await search({ until: runs.at(-1).createdAt })).toEqual([]);
  const owned = (await runtime.sessions()).filter(({ user }) => user === "ann").map(({ session }) => session);
  expect(owned).toEqual(["v1", "v2"].includes(version) ? [] : ["done"]);
  const actionsOf = (id) =>
    runs.find(({ runId }) => runId === id).actions.map(({ tool, status }) => `${tool} ${status}`);
  expect(["done", "long", "approval", "child"].map(actionsOf)).toEqual([
    ["refund done"],
    [],
    ["refund pending"],
    ["refund pending"],
  ]);
  for (const { runId } of runs) expect(await (await runtime.get(runId)).explain()).toMatchObject({ runId });
  expect(JSON.stringify(await (await runtime.get("done")).request(2))).toContain("refunded 5");
  const events = [];
  for await (const { data } of (await runtime.get("long")).events()) events.push(data);
  expect(await runtime.artifact("long", events.find(({ artifact }) => artifact).artifact)).toBe(
    "订单 🧗\n".repeat(4_000),
  );
  const found = async (query) => (await runtime.memory("acme").search(query))[0];
  expect([await found("boat"), await found("上海")]).toMatchObject([
    { text: "Likes sailing.", key: "hobby" },
    { text: "住在上海" },
  ]);

  const outputOf = async (handle) => (await (await handle).outcome()).output;
  const answer = async (session, given) =>
    outputOf(runtime.answer((await runtime.interrupts({ session }))[0].id, given));
  expect(await (await runtime.resume("write")).outcome()).toMatchObject({ interrupts: [{ kind: "unknown-outcome" }] });
  expect([
    await answer("write", { type: "happened", output: "found" }),
    await answer("approval", { type: "approve" }),
    await answer("question", { type: "reply", value: "Seven" }),
    await answer("child", { type: "approve" }),
    await answer("flow", { type: "approve" }),
    await outputOf(runtime.resume("failed", { limits: { steps: 5 } })),
    await outputOf(runtime.resume("read")),
    await outputOf(runtime.resume("queued")),
    await outputOf(runtime.start("shop", "Thanks", { session: "done" })),
  ]).toEqual([
    "Result: found",
    "Result: refunded 50",
    "Result: Seven",
    "Result: Result: ref",
    ["one", "Result: refunded 70"],
    expect.stringMatching(/^Result: 订单/),
    expect.stringMatching(/^Result: 订单/),
    "Heard 5",
    "Heard 5",
  ]);
  expect(refunds).toEqual([500, 600, 700]);
  expect(await runtime.verify()).toEqual(clean);
}

it("has a sample of the first format", () => expect(versions).toContain("v1"));

describe.each(versions)("what %s stored", (version) => {
  it("opens on SQLite, and its runs go on", () => expectWhole(sqliteCopy(version), version));

  it("can be imported, as a recording", async () => {
    const { value } = await project().json("import", sample(`${version}.json`), "--store", "memory");
    expect(value).toMatchObject({ status: "done", output: "Result: refunded 5" });
  });

  describeOnPostgres("in a cluster", (postgres) => {
    it("opens, and its runs go on", async () => {
      const url = await postgres.database();
      await postgres.restore(url, readFileSync(sample(`${version}.sql`), "utf8"));
      await expectWhole(url, version);
    });

    it("can be migrated there from SQLite", async () => {
      const url = await postgres.database();
      expect((await project().belay(["migrate", "--from", sqliteCopy(version), "--to", url])).code).toBe(0);
      await expectWhole(url, version);
    });
  });
});
