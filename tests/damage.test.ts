import { join } from "node:path";
import Database from "libsql";
import { describe, expect, it, onTestFinished } from "vitest";
import { agent, tool } from "../dist/index.js";
import { createApp } from "../dist/server.js";
import { scriptedModel } from "../dist/testing.js";
import { describeOnPostgres } from "../packages/infra/src/postgres/postgres.fixture.ts";
import { folderWith, project } from "./project.fixture.ts";

// Each session of one store is damaged in its own way, by SQL, and is named for that. Its last run has the same id.

const session = (name) => `(SELECT id FROM sessions WHERE name = '${name}')`;
const blobOf = (name, start) =>
  `body LIKE '${start}%' AND hash IN (SELECT hash FROM blob_users WHERE session = ${session(name)})`;

/** `event(name, type)` is the condition for a session's events of that type. */
const damages = (event) => ({
  "row-cut": ["index", "UPDATE runs SET json = substr(json, 1, 40) WHERE id = 'row-cut'"],
  "row-shape": ["index", `UPDATE runs SET json = '{"info":[]}' WHERE id = 'row-shape'`],
  "row-gone": ["index", "DELETE FROM runs WHERE id = 'row-gone'"],
  "row-wrong": ["index", "UPDATE runs SET json = replace(json, 'Fine.', 'Other.') WHERE id = 'row-wrong'"],
  "ask-cut": ["index", "UPDATE interrupts SET json = substr(json, 1, 40) WHERE session = 'ask-cut'"],
  "ask-gone": ["index", "DELETE FROM interrupts WHERE session = 'ask-gone'"],
  "event-cut": ["journal", `UPDATE events SET body = substr(body, 1, 70) WHERE ${event("event-cut", "model.replied")}`],
  "event-shape": [
    "journal",
    `UPDATE events SET body = replace(body, '"content":[', '"content":7,"x":[') WHERE ${event("event-shape", "model.replied")}`,
  ],
  "event-gone": ["journal", `DELETE FROM events WHERE ${event("event-gone", "model.started")}`],
  "event-last": ["journal", `DELETE FROM events WHERE ${event("event-last", "run.finished")}`],
  "ask-event": ["journal", `UPDATE events SET body = 'null' WHERE ${event("ask-event", "run.started")}`],
  snapshot: ["snapshot", `UPDATE snapshots SET body = replace(body, 'Fine.', 'Other.')`],
  artifact: ["blob", `UPDATE blobs SET body = substr(body, 1, 40) WHERE ${blobOf("artifact", '"long')}`],
  manifest: ["blob", `UPDATE blobs SET body = '[]' WHERE ${blobOf("manifest", '{"belay"')}`],
});

const model = scriptedModel(({ messages }) => {
  const { role, content } = messages.at(-1);
  if (role === "user" && content[0].text.startsWith("ask")) return { calls: [{ name: "refund" }] };
  return role === "user" && content[0].text === "artifact" ? { calls: [{ name: "look" }] } : "Fine.";
});
const tools = [
  tool({ name: "look", description: "Look.", effect: "read", execute: () => "long ".repeat(5_000) }),
  tool({ name: "refund", description: "Refund.", needsApproval: true, execute: () => "paid" }),
];
const agents = ["shop", "own"].map((name) => agent({ name, model, tools }));

/** A server whose sessions are of the scope "acme", and have been damaged while it was running. */
async function damagedApp({ store, sql, event }) {
  const logged = [];
  const logger = { debug() {}, info() {}, warn() {}, error: (fields) => logged.push(fields.session) };
  const authenticate = ({ headers }) => ({ name: "key", can: ["admin"], scope: headers.get("scope") });
  const app = await createApp({ agents, store, logger, worker: true, sweepMs: false }, { authenticate });
  onTestFinished(() => app.close());
  const { runtime } = app;
  const run = async (name, runId) =>
    (
      await runtime.start(name === "manifest" ? "own" : "shop", name, { session: name, runId, scope: "acme" })
    ).outcome();
  const all = damages(event);
  for (let turn = 0; turn < 15; turn++) await run("snapshot");
  for (const name of ["whole", "ask-whole", ...Object.keys(all)]) await run(name, name);
  const before = await runtime.runs();
  await sql(
    Object.values(all)
      .map(([, statement]) => statement)
      .join(";"),
  );
  const api = async (path, { method, scope = "acme" } = {}) => {
    const response = await app.fetch(new Request(`http://localhost/v1${path}`, { method, headers: { scope } }));
    return { status: response.status, body: response.status === 204 ? undefined : await response.json() };
  };
  const parts = Object.fromEntries(Object.entries(all).map(([name, [part]]) => [name, part]));
  return { app, runtime, api, run, logged, before, parts };
}

const partsIn = (sessions) => Object.fromEntries(sessions.map(({ session, problems }) => [session, problems[0].part]));
const only = (parts, ...wanted) =>
  Object.fromEntries(Object.entries(parts).filter(([, part]) => wanted.includes(part)));

function describeDamage(newStore) {
  it("shows another scope nothing of a row that has been given its name", async () => {
    const store = await newStore();
    const { api } = await damagedApp(store);
    await store.sql("UPDATE runs SET scope = 'rival' WHERE id = 'whole'");
    const asRival = (path) => api(path, { scope: "rival" });
    expect((await asRival("/runs")).body.items).toEqual([]);
    expect((await asRival("/sessions/whole")).status).toBe(404);
    expect(JSON.stringify(await asRival("/runs/whole"))).not.toContain("Fine.");
    expect((await api("/sessions/whole")).body.messages).toHaveLength(2);
  });

  it("ends the stream of a damaged journal with an error", async () => {
    const { app } = await damagedApp(await newStore());
    const request = new Request("http://localhost/v1/runs/event-cut/events", { headers: { scope: "acme" } });
    expect(await (await app.fetch(request)).text()).toMatch(/\nevent: error\ndata: .*"journal_damaged".*\n\n$/);
  });

  it("serves the rest, tells only the session's own scope, and lets each be deleted or pruned", async () => {
    const { runtime, api, logged, parts } = await damagedApp(await newStore());
    const listed = async (path) => new Set((await api(path)).body.items.map(({ session }) => session));
    const names = ["whole", "ask-whole", ...Object.keys(parts)];
    const readable = new Set(names.filter((name) => !["row-cut", "row-shape", "row-gone"].includes(name)));
    expect([await listed("/runs"), await listed("/sessions")]).toEqual([readable, readable]);
    expect(await listed("/interrupts")).toEqual(new Set(["ask-whole", "ask-event"]));
    expect(new Set(logged)).toEqual(new Set(["row-cut", "row-shape", "row-gone", "ask-cut"]));
    const { body: stats } = await api("/stats");
    expect(stats.damaged.sort()).toEqual(
      ["ask-event", "event-cut", "event-gone", "event-last", "event-shape", "row-cut", "row-shape"].sort(),
    );
    expect(stats.runs).toBe(15 + names.length - stats.damaged.length - 1);
    expect(JSON.stringify((await api("/sessions/snapshot")).body)).not.toContain("Other.");

    const unreadable = [
      "/runs/row-cut",
      "/runs/event-gone/tree",
      "/sessions/event-cut",
      "/runs/manifest/steps/1/request",
    ];
    for (const path of unreadable) {
      expect(await api(path)).toMatchObject({
        status: 409,
        body: { error: { message: expect.stringMatching(/damaged.*belay verify/) } },
      });
      expect((await api(path, { scope: "rival" })).status).toBe(404);
    }
    await expect(runtime.export("artifact")).rejects.toMatchObject({ code: "journal_damaged" });
    expect((await api("/runs/manifest/tree")).status).toBe(200);
    expect((await api("/stats", { scope: "rival" })).body.damaged).toBeUndefined();

    const waiting = ["ask-whole", "ask-cut", "ask-gone"];
    const prunable = await runtime.pruneSessions({ olderThanMs: 0, dryRun: true });
    expect(new Set(prunable)).toEqual(new Set(names.filter((name) => !waiting.includes(name))));
    for (const name of Object.keys(parts)) {
      expect((await api(`/sessions/${name}`, { method: "DELETE", scope: "rival" })).status).toBe(404);
      expect((await api(`/sessions/${name}`, { method: "DELETE" })).status).toBe(204);
    }
    expect(await runtime.verify()).toMatchObject({ ok: true, sessions: 2, unchecked: [] });
  });

  it("is found by belay verify, which rebuilds beside a server all that the journals determine", async () => {
    const database = await newStore();
    const { runtime, run, before, parts } = await damagedApp(database);
    const found = await project().json("verify", "--store", database.store);
    expect([found.code, partsIn(found.value.damaged)]).toEqual([1, parts]);
    expect(await runtime.verify()).toEqual(found.value);

    const { code, stdout } = await project().belay(["verify", "--repair", "--store", database.store]);
    expect([code, stdout]).toEqual([1, expect.stringContaining("belay sessions delete event-cut")]);
    expect(partsIn((await runtime.verify()).damaged)).toEqual(only(parts, "journal", "blob"));
    const byId = (runs) => Object.fromEntries(runs.map((info) => [info.runId, info]));
    expect(byId(await runtime.runs())).toEqual(byId(before));
    const [{ id }] = await runtime.interrupts({ session: "ask-gone" });
    expect(await (await runtime.answer(id, { type: "approve" })).outcome()).toMatchObject({ status: "done" });
    await run("manifest");
    expect((await runtime.verify({ session: "manifest" })).ok).toBe(true);
  });

  it("is named, and can be deleted, if it is the session's own row that is lost", async () => {
    const database = await newStore();
    const { runtime, api, run } = await damagedApp(database);
    await run("last", "last");
    await database.sql("DELETE FROM sessions WHERE name = 'last'");
    expect(await run("next")).toMatchObject({ status: "done" });
    expect((await api("/stats")).body.damaged).toContain("last");
    expect(partsIn((await runtime.verify()).damaged)).toMatchObject({ last: "journal" });
    expect((await api("/sessions/last", { method: "DELETE" })).status).toBe(204);
    expect((await api("/runs/last")).status).toBe(404);
  });
}

const ofType = (type) => `body LIKE '%"type":"${type}"%'`;

describe("damage in SQLite", () =>
  describeDamage(() => {
    const path = join(folderWith({}), "belay.db");
    const sql = (text) => new Database(path, { timeout: 10_000 }).exec(text);
    return { store: `sqlite:${path}`, sql, event: (name, type) => `id >> 32 = ${session(name)} AND ${ofType(type)}` };
  }));

describeOnPostgres("damage in PostgreSQL", (postgres) =>
  describeDamage(async () => {
    const store = await postgres.database();
    const sql = (text) => postgres.sql(store, `SET search_path = belay; ${text}`);
    return { store, sql, event: (name, type) => `session = ${session(name)} AND ${ofType(type)}` };
  }),
);

it("does not take a store that is not there for a healthy one", async () => {
  expect(await project().belay(["verify", "--store", "sqlite:mistyped.db"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("There is no store at"),
  });
});
