import { once } from "node:events";
import { describe, expect, it, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { bearer, keys, served } from "../server.fixture.ts";

const slow = { agent: "support", input: "slow" };
const times = <T>(count: number, work: (at: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, at) => work(at)));
const countOf = (responses, status) => responses.filter((one) => one.status === status).length;
/** A limit, and how much of it a lone scope gets. */
const shares = [
  [1, 1],
  [2, 1],
  [4, 3],
  [10, 8],
];

/** A server on which each scope has a slow run, whose events `stream` opens. */
async function streaming(limits) {
  const server = await served({ keys, limits });
  for (const name of ["acme", "rival"]) await server.as(name)("/v1/runs", { ...slow, runId: name });
  const stream = (name) =>
    fetch(`${server.url}/v1/runs/${name === "rival" ? name : "acme"}/events`, { headers: bearer(name) });
  return { ...server, stream };
}

describe("the queue", () => {
  it.each(shares)("of %i gives a flood by several keys %i places, and serves another scope", async (queue, share) => {
    const { as, run } = await served({ keys, limits: { queue } });
    const rush = await times(14, (at) => as(at % 2 ? "acme" : "runner")("/v1/runs", slow));
    expect([countOf(rush, 202), countOf(rush, 503)]).toEqual([share, 14 - share]);
    for (const _ of [1, 2]) expect((await run("hi", {}, as("rival"))).status).toBe("done");
    expect((await as("acme")("/v1/runs", slow)).body.error.code).toBe("queue_full");
  });

  it("charges a run to its own scope when a key that has none starts it", async () => {
    const { api, run } = await served({ keys: [keys[0]], limits: { queue: 4 } });
    expect(countOf(await times(6, () => api("/v1/runs", { ...slow, scope: "a" })), 202)).toBe(3);
    expect((await run("hi", { scope: "b" })).status).toBe("done");
  });

  it("serves a scope although another has more runs than the whole limit", async () => {
    const { as, run, service } = await served({ keys, limits: { queue: 4 } });
    await times(6, () => service.hosted.runtime.start("support", "slow", { scope: "acme" }));
    expect((await as("acme")("/v1/runs", slow)).status).toBe(503);
    expect((await run("hi", {}, as("rival"))).status).toBe("done");
  });
});

describe("streams", () => {
  it.each(shares)("of %i give a flood by several keys %i places, and serve another scope", async (streams, share) => {
    const { stream } = await streaming({ streams });
    const rush = await times(14, (at) => stream(at % 2 ? "acme" : "reader"));
    expect([countOf(rush, 200), countOf(rush, 503)]).toEqual([share, 14 - share]);
    expect((await stream("rival")).status).toBe(200);
  });

  it("are shared by every protocol, and one that is refused starts no run", async () => {
    const { url, api } = await served({ keys, limits: { streams: 4 } });
    const message = { id: "m", role: "user" };
    const chats = (at) => ({
      "/v1/chat/completions": { model: "support", stream: true, messages: [{ role: "user", content: "slow" }] },
      "/v1/agents/support/chat": { id: `c${at}`, messages: [{ ...message, parts: [{ type: "text", text: "slow" }] }] },
      "/v1/agents/support/ag-ui": { threadId: `t${at}`, runId: "r", messages: [{ ...message, content: "slow" }] },
    });
    const chat = (name, at) => {
      const [path, body] = Object.entries(chats(at))[at % 3];
      return fetch(url + path, { method: "POST", headers: bearer(name), body: JSON.stringify(body) });
    };
    const rush = await times(12, (at) => chat("acme", at));
    expect([countOf(rush, 200), countOf(rush, 503)]).toEqual([3, 9]);
    expect((await api("/v1/runs")).body.items).toHaveLength(3);
    expect((await chat("rival", 12)).status).toBe(200);
  });

  it("give back the place of a request that fails", async () => {
    const { as, stream } = await streaming({ streams: 2 });
    const body = { model: "nobody", stream: true, messages: [{ role: "user", content: "hi" }] };
    expect((await as("acme")("/v1/chat/completions", body)).status).toBe(404);
    expect((await stream("acme")).status).toBe(200);
  });

  it("let a scope with one place watch one run through a socket", async () => {
    const { url, stream } = await streaming({ streams: 4 });
    const rush = await times(4, () => stream("acme"));
    const socket = new WebSocket(`${url.replace("http", "ws")}/v1/ws`, { headers: bearer("rival") });
    onTestFinished(() => socket.terminate());
    await once(socket, "open");
    const answers = [];
    socket.on("message", (bytes) => answers.push(JSON.parse(bytes)));
    for (const ref of [1, 2]) socket.send(JSON.stringify({ type: "start", ref, ...slow }));
    await expect
      .poll(() => answers.filter(({ ref }) => ref).map(({ type, error }) => error?.code ?? type))
      .toEqual(["accepted", "too_many_streams"]);
    expect(countOf(rush, 200)).toBe(3);
  });
});

it("shares the requests that wait for a run, and refuses one before it starts anything", async () => {
  const { as, api, run, held, service } = await served({ keys, limits: { openRequests: 4 } });
  const waiting = times(3, () => as("acme")("/v1/runs?wait=true", slow));
  await expect.poll(() => service.hosted.runtime.runs()).toHaveLength(3);
  expect((await as("runner")("/v1/runs?wait=true", slow)).body.error.message).toMatch(/^3 requests are waiting/);
  expect((await run("hi", {}, as("rival"))).status).toBe("done");
  held.open();
  expect(countOf(await waiting, 200)).toBe(3);
  expect((await api("/v1/runs")).body.items).toHaveLength(4);
});

describe("a scope's own limits", () => {
  it("are those of its name, or else those for every scope", async () => {
    const { as, stream } = await streaming({ perScope: { queue: 2, streams: 1 }, scopes: { rival: { queue: 4 } } });
    const accepted = async (name) => countOf(await times(5, () => as(name)("/v1/runs", slow)), 202);
    expect([await accepted("acme"), await accepted("rival"), await accepted("root")]).toEqual([1, 3, 5]);
    expect(countOf(await times(3, () => stream("rival")), 200)).toBe(1);
    expect((await as("acme")("/v1/runs", slow)).body.error.message).toContain("server.limits.perScope");
  });

  it("count the requests of all its keys together", async () => {
    const { as } = await served({ keys, limits: { scopes: { acme: { requestsPerMinute: 2 } } } });
    const answers = [];
    for (const name of ["acme", "runner", "reader", "rival"]) answers.push(await as(name)("/v1/me"));
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 429, 200]);
    expect(Number(answers[2].headers.get("retry-after"))).toBeGreaterThan(20);
  });

  it.each([
    [{ perScope: { queue: 0 } }, "perScope.queue"],
    [{ scopes: { acme: { stream: 1 } } }, "stream"],
    [{ scopes: { "": { queue: 1 } } }, "a scope's name"],
  ])("are refused as %j", async (limits, words) => {
    await expect(served({ limits })).rejects.toMatchObject({
      code: "invalid_config",
      message: expect.stringContaining(words),
    });
  });
});

it("shows in the metrics who is refused and who waits, to no key that has a scope", async () => {
  const { api, as } = await served({ keys, limits: { queue: 4 } }, { concurrency: { sessions: 2 } });
  await times(5, () => api("/v1/runs", { ...slow, scope: 'a"\\b' }));
  const series = async () => (await api("/metrics")).body.match(/^belay_scope_.*/gm);
  await expect
    .poll(series)
    .toEqual([
      String.raw`belay_scope_refusals_total{limit="queue",scope="a\"\\b"} 2`,
      String.raw`belay_scope_held{limit="queue",scope="a\"\\b"} 3`,
      'belay_scope_held{limit="openRequests",scope=""} 1',
      String.raw`belay_scope_held{limit="sessions",scope="a\"\\b"} 1`,
      String.raw`belay_scope_held{limit="models",scope="a\"\\b"} 1`,
      String.raw`belay_scope_waiting{limit="sessions",scope="a\"\\b"} 2`,
    ]);
  expect((await as("rival")("/metrics")).status).toBe(403);
});
