import { EventSource } from "eventsource";
import { expect, it, onTestFinished, vi } from "vitest";
import { bearer, keys, served } from "../server.fixture.ts";

const customers = ["ann", "bob"].map((id) => ({
  name: id,
  key: `${id}-key-00001`,
  scope: "acme",
  user: { id },
  can: ["chat"],
}));
const allKeys = [...keys, ...customers];
const headersOf = (name) => ({ authorization: `Bearer ${allKeys.find((key) => key.name === name).key}` });

/** Listens to the session "s" as a browser would, once the stream is open. `ends` counts how often it was cut. */
async function listening({ url }, { key = "acme", query = "", headers } = {}) {
  const source = new EventSource(`${url}/v1/sessions/s/events${query}`, {
    fetch: (address, init) => fetch(address, { ...init, headers: { ...headers, ...init.headers, ...headersOf(key) } }),
  });
  onTestFinished(() => source.close());
  const reader = { events: [], ends: 0, close: () => source.close() };
  reader.finished = () => reader.events.filter(({ type }) => type === "run.finished").map(({ runId }) => runId);
  source.onmessage = ({ data }) => reader.events.push(JSON.parse(data));
  source.onerror = () => reader.ends++;
  await new Promise((resolve) => (source.onopen = resolve));
  return reader;
}

const running = ({ as }, input, key = "acme") =>
  as()("/v1/runs?wait=true", { agent: "support", input, session: "s" }, { headers: headersOf(key) }).then(
    ({ body }) => body,
  );

it("waits for a session that has no run, then gives each run, and one that goes on after an approval", async () => {
  const server = await served({ keys });
  const reader = await listening(server);
  const paused = await running(server, "refund 5");
  const second = await running(server, "hello");
  await server.api(`/v1/interrupts/${paused.interrupts[0].id}/answer`, { type: "approve" });
  await expect.poll(reader.finished).toEqual([second.runId, paused.runId]);
  expect([reader.events[0].data.input[0].content[0].text, reader.ends]).toEqual(["refund 5", 0]);

  const stored = reader.events.filter(({ id }) => id);
  const rejoined = await listening(server, { query: "?after=latest", headers: { "last-event-id": stored[3].id } });
  await expect.poll(() => rejoined.events).toEqual(stored.slice(4));
});

it("gives only new events after latest, with live text", async () => {
  const server = await served({ keys });
  await running(server, "hello");
  const reader = await listening(server, { query: "?after=latest" });
  const slow = running(server, "slow");
  await expect.poll(() => reader.events.at(-1)?.type).toBe("text.delta");
  server.held.open();
  await expect.poll(reader.finished).toEqual([(await slow).runId]);
});

it.each([
  ["deleted", ({ api }) => api("/v1/sessions/s", undefined, { method: "DELETE" })],
  ["erased", ({ service }) => service.hosted.runtime.erase({ scope: "acme" })],
])("ends when the session is %s, and tells an EventSource not to come back", async (_, remove) => {
  const server = await served({ keys });
  await running(server, "hello");
  const reader = await listening(server);
  await expect.poll(reader.finished).toHaveLength(1);
  await remove(server);
  await expect.poll(() => reader.ends, { timeout: 5_000 }).toBe(1);
  const headers = { "last-event-id": reader.events.at(-1).id };
  expect((await server.api("/v1/sessions/s/events", undefined, { headers })).status).toBe(204);
});

it("shows a session to nobody but its own scope and user, even if they were listening before it began", async () => {
  const server = await served({ keys: allKeys });
  const others = await Promise.all(["rival", "bob"].map((key) => listening(server, { key })));
  const own = await listening(server, { key: "ann" });
  await running(server, "look", "ann");
  others.push(await listening(server, { key: "bob" }));
  await running(server, "hello", "ann");
  await expect.poll(own.finished).toHaveLength(2);
  expect(others.flatMap(({ events }) => events)).toEqual([]);
  expect(own.events.filter(({ type }) => type.startsWith("tool."))).toEqual([]);
  expect((await server.as("runner")("/v1/sessions/s/events")).status).toBe(403);
});

it("sends no more to a key that has been removed", async () => {
  const server = await served({ keys });
  await running(server, "hello");
  const reader = await listening(server, { key: "reader", query: "?after=latest" });
  await server.service.reload({ agents: server.agents, server: { drainMs: 0, keys: keys.slice(0, 2) } });
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 61_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  await running(server, "secret");
  await expect.poll(() => reader.ends).toBe(1);
  expect(reader.events).toEqual([]);
});

it("counts against the limit on streams for as long as it is open", async () => {
  const server = await served({ keys: [keys[0]], limits: { streams: 1 } });
  const status = async () => {
    const response = await fetch(`${server.url}/v1/sessions/s/events`, { headers: bearer("root") });
    await response.body.cancel();
    return response.status;
  };
  const reader = await listening(server, { key: "root" });
  expect(await status()).toBe(503);
  reader.close();
  await expect.poll(status).toBe(200);
});

it("does not hold up a shutdown", async () => {
  const server = await served({ keys, drainMs: 3_600_000 });
  await running(server, "hello");
  const readers = await Promise.all(["acme", "rival"].map((key) => listening(server, { key })));
  await server.close();
  await expect.poll(() => readers.map(({ ends }) => ends)).toEqual([1, 1]);
});

it("refuses a place that is no event's id", async () => {
  const { api } = await served({ keys });
  const { status, body } = await api("/v1/sessions/s/events", undefined, { headers: { "last-event-id": "x" } });
  expect([status, body.error.message]).toEqual([400, expect.stringContaining("Last-Event-ID")]);
});
