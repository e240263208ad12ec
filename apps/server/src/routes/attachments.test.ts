import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { agent, tool } from "@agent/interface";
import { scriptedModel } from "@agent/interface/testing";
import { expect, it, onTestFinished } from "vitest";
import { framesIn, keys, served } from "../server.fixture.ts";

const photo = (filler, length) => ({
  type: "image",
  mediaType: "image/jpeg",
  data: Buffer.alloc(length, filler).fill("ffd8ff", 0, 3, "hex").toString("base64"),
});
const dataIn = (messages) =>
  messages.flatMap(({ content }) => content.flatMap((part) => part.content ?? part)).flatMap(({ data }) => data ?? []);

it("gives back the photos of an input and of a tool from SQLite, in a session, its events and a fork", async () => {
  const folder = mkdtempSync(join(tmpdir(), "belay-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const [given, taken] = [photo("a", 3_000), photo("b", 3_000)];
  const model = scriptedModel(({ messages }) => (messages.length === 1 ? { calls: [{ name: "snap" }] } : "Seen."));
  const snap = tool({ name: "snap", description: "Takes a photo.", effect: "read", execute: () => taken });
  const agents = [agent({ name: "support", model, tools: [snap] })];
  const { as, run } = await served({ keys }, { agents, store: `sqlite:${join(folder, "belay.db")}` });
  const api = as("acme");

  const { runId } = await run([given], { session: "s" }, api);
  const fork = await api(`/v1/runs/${runId}/fork?wait=true`, { at: 2 });
  const both = [given.data, taken.data];
  expect(model.requests.map(({ messages }) => dataIn(messages))).toEqual([[given.data], both, both]);
  expect(framesIn((await api(`/v1/runs/${runId}/events`)).body)[0].data.input[0].content).toEqual([given]);
  expect(dataIn((await api("/v1/sessions/s")).body.messages)).toEqual(both);

  await as("root")("/v1/sessions/s", undefined, { method: "DELETE" });
  expect(dataIn((await api(`/v1/sessions/${fork.body.session}`)).body.messages)).toEqual(both);
});
