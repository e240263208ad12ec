import { Validator } from "@seriousme/openapi-schema-validator";
import { EventSource } from "eventsource";
import { describe, expect, it, onTestFinished } from "vitest";
import { routes } from "../http/app.ts";
import { framesIn, keys, served } from "../server.fixture.ts";

it("starts a run, waits for one, and gives the same for the same id", async () => {
  const { api, requests } = await served();
  const body = { agent: "support", input: "look", runId: "a/b 订单", session: "s" };
  expect(await api("/v1/runs", body)).toMatchObject({ status: 202, body: { runId: body.runId, session: "s" } });
  const done = await api("/v1/runs?wait=true", body);
  expect(done).toMatchObject({
    status: 200,
    body: { status: "done", output: 'Result: {"order":7}', usage: { modelCalls: 2 } },
  });
  expect([(await api(`/v1/runs/${encodeURIComponent(body.runId)}`)).body, requests.length]).toEqual([done.body, 2]);
  expect(await api("/v1/runs", { ...body, input: "other" })).toMatchObject({
    status: 409,
    body: { error: { code: "conflict" } },
  });
});

it("lists an interrupt, and takes its first answer", async () => {
  const { api, run, refunds } = await served();
  const { interrupts } = await run("refund 5");
  expect((await api("/v1/interrupts")).body).toEqual({ items: interrupts, nextCursor: null });
  const answer = (body) => api(`/v1/interrupts/${interrupts[0].id}/answer?wait=true`, body);
  expect((await answer({ type: "happened" })).status).toBe(400);
  for (const _ of [1, 2])
    expect((await answer({ type: "approve", input: { cents: 4 } })).body.output).toMatch(/\{"cents":4\}.\npaid$/);
  expect([(await answer({ type: "deny" })).status, refunds]).toEqual([409, [4]]);
});

it("cancels, resumes, forks and explains", async () => {
  const { api, run } = await served();
  await api("/v1/runs", { agent: "support", input: "slow", runId: "slow" });
  expect((await api("/v1/runs/slow/cancel?wait=true", "")).body.status).toBe("cancelled");
  await run("fail", { runId: "bad" });
  expect((await api("/v1/runs/bad/resume?wait=true", { limits: { steps: 3 } })).body).toMatchObject({
    status: "failed",
    usage: { modelCalls: 2 },
  });
  expect((await api("/v1/runs/bad/fork?wait=true", { at: 1, input: "hi" })).body.output).toBe("You said: hi");
  expect((await api("/v1/runs/bad/steps/1/request")).body.messages).toMatchObject([{ content: [{ text: "fail" }] }]);
  expect((await api("/v1/runs/bad/steps/2/request")).status).toBe(404);
});

it("lists in pages, by filter, and deletes a session", async () => {
  const { api, run } = await served();
  for (const [runId, agent] of [
    ["1", "sum"],
    ["2", "support"],
    ["3", "sum"],
    ["4", "sum"],
  ])
    await run("hi", { runId, agent, session: `s${runId}` });
  const ids = async (query) =>
    await api(`/v1/runs?${query}`).then(({ body }) => [body.items.map(({ runId }) => runId).join(""), body.nextCursor]);
  expect(
    await Promise.all(["limit=2", "limit=2&cursor=3", "agent=sum&limit=2&cursor=4", "status=failed&agent="].map(ids)),
  ).toEqual([
    ["43", "3"],
    ["21", null],
    ["31", null],
    ["", null],
  ]);
  expect((await api("/v1/sessions/s2")).body.messages).toHaveLength(2);
  expect((await api("/v1/sessions/s2", undefined, { method: "DELETE" })).status).toBe(204);
  expect((await api("/v1/sessions")).body.items.map(({ session }) => session)).toEqual(["s4", "s3", "s1"]);
});

it("serves the listed agents, and not their members", async () => {
  const { api, run } = await served();
  expect((await api("/v1/agents")).body.items.map(({ name, kind }) => `${name} ${kind}`)).toEqual([
    "support agent",
    "boss agent",
    "sum flow",
  ]);
  expect((await run("hi", { agent: "clerk" })).error.code).toBe("unknown_agent");
  await expect(served({ agents: ["suport"] })).rejects.toThrow('server.agents names "suport"');
});

it.each([
  ["/v1/runs", { agent: "support" }, 400, "input"],
  ["/v1/runs", { agent: "support", input: " " }, 400, "is empty"],
  ["/v1/runs", { agent: "support", input: "hi", sesion: "s" }, 400, 'Did you mean "session"'],
  ["/v1/runs", "{oops", 400, "not JSON"],
  ["/v1/runs?limit=0", undefined, 400, "limit"],
  ["/v1/runs?cursor=gone", undefined, 400, "to list after"],
  ["/v1/runs/%00", undefined, 400, "control characters"],
  ["/v1/runs/gone/events", undefined, 404, 'no run "gone"'],
  ["/v1/runs/x/events?after=soon", undefined, 400, "id of an event"],
  ["/v2/runs", undefined, 404, "openapi.json"],
  ["/assets/..%2Findex.js", undefined, 404, "no such file"],
])("refuses %s with %j", async (path, body, status, words) => {
  const { api } = await served();
  expect(await api(path, body)).toMatchObject({
    status,
    body: { error: { code: expect.any(String), message: expect.stringContaining(words) } },
  });
});

it("describes itself in valid OpenAPI, which its responses fit", async () => {
  const { api, run } = await served();
  const { body } = await api("/openapi.json");
  expect(await new Validator().validate(body)).toEqual({ valid: true });
  expect(body.paths["/v1/runs"].post.requestBody.content["application/json"].schema.required).toEqual([
    "agent",
    "input",
  ]);
  const [{ id }] = (await run("refund 5", { runId: "1", session: "1" })).interrupts;
  const approved = (await run("refund 6")).interrupts[0].id;
  await api(`/v1/interrupts/${approved}/answer?wait=true`, { type: "approve" });
  const readable = routes.filter(
    ({ method, path, responses }) => method === "GET" && responses[200]?.parse && path !== "/v1/models/:id",
  );
  expect(readable.length).toBeGreaterThan(9);
  for (const { path, responses } of readable) {
    const named = path.replace(":agent", "support").replace("interrupts/:id", `interrupts/${id}`);
    const given = (await api(named.replace(/:\w+/g, "1"))).body;
    expect(responses[200].parse(given)).toEqual(given);
  }
});

it("gives 202 and the run to whoever is still waiting when it stops, since a 503 would have them start another", async () => {
  const { api, close } = await served();
  const waiting = api("/v1/runs?wait=true", { agent: "support", input: "slow", runId: "r" });
  await expect.poll(async () => (await api("/v1/runs/r")).body.status).toBe("running");
  await close();
  expect(await waiting).toMatchObject({ status: 202, body: { runId: "r" } });
});

it("counts requests, runs, models, tools, the queue and interrupts for Prometheus", async () => {
  const { api, run } = await served();
  for (const input of ["look", "fail", "refund 5"]) await run(input);
  await api("/v1/runs", { agent: "support", input: "slow" });
  await api("/v1/runs/gone");
  await api("/any/thing");
  const wanted = [
    'belay_http_requests_total{method="POST",route="/v1/runs",status="200"} 3',
    'belay_http_request_duration_seconds_count{method="GET",route="/v1/runs/:id"} 1',
    'belay_http_requests_total{method="GET",route="/*",status="404"} 1',
    'belay_errors_total{source="http",class="correctable",code="unknown_run"} 1',
    'belay_errors_total{source="model",class="fatal",code="bad_key"} 1',
    ...["done", "failed", "paused"].map((status) => `belay_runs_total{agent="support",status="${status}"} 1`),
    'belay_steps_total{agent="support"} 3',
    'belay_model_duration_seconds_count{model="scripted/model",status="ok"} 3',
    'belay_model_tokens_total{model="scripted/model",type="input"} 20',
    'belay_tool_calls_total{tool="look",status="ok"} 1',
    'belay_tool_duration_seconds_count{tool="look"} 1',
    'belay_queue_depth{status="running"} 1',
    "belay_open_interrupts 1",
  ];
  await expect.poll(async () => (await api("/metrics")).body.split("\n")).toEqual(expect.arrayContaining(wanted));
});

describe("the event stream", () => {
  it("can be left and rejoined at any event, with none missed or doubled", async () => {
    const { api, run } = await served();
    await run("look", { agent: "boss", runId: "r" });
    const from = async (id) => api("/v1/runs/r/events", undefined, { headers: { "last-event-id": id } });
    const all = framesIn((await from("")).body);
    expect([all[0].type, all.at(-1).type, all.some(({ parentRunId }) => parentRunId)]).toEqual([
      "run.queued",
      "run.finished",
      true,
    ]);
    for (const [at, { id }] of all.entries()) expect(framesIn((await from(id)).body)).toEqual(all.slice(at + 1));
    expect((await from(all.at(-1).id)).status).toBe(204);
  });

  it("takes an EventSource through a cut connection to the whole text, and leaving does not cancel", async () => {
    const { api, url, held } = await served();
    await api("/v1/runs", { agent: "support", input: "slow", runId: "r" });
    const [cuts, ids] = [[], []];
    let [text, whole, retractions] = ["", undefined, 0];
    const cuttable = (address, init) =>
      fetch(address, { ...init, signal: cuts[cuts.push(new AbortController()) - 1].signal });
    const source = new EventSource(`${url}/v1/runs/r/events`, { fetch: cuttable });
    onTestFinished(() => source.close());
    source.onmessage = (message) => {
      const { type, id, data } = JSON.parse(message.data);
      if (id) ids.push(id);
      if (type === "text.retracted") [text, retractions] = ["", retractions + 1];
      if (type === "model.finished") whole = data.text;
      if (type !== "text.delta") return;
      text += data.text;
      if (cuts.length === 1) cuts[0].abort(new TypeError("The network went down."));
      else held.open();
    };
    await expect.poll(() => source.readyState, { timeout: 30_000 }).toBe(source.CLOSED);
    expect([text, retractions]).toEqual([whole, 1]);
    expect(ids).toEqual(framesIn((await api("/v1/runs/r/events")).body).map(({ id }) => id));
    expect((await api("/metrics")).body).toContain("belay_open_streams 0");
  });
});

it("takes a session and an idempotency key from the headers", async () => {
  const { as } = await served({ keys });
  const start = async (name, input) => {
    const headers = { "idempotency-key": "k", "x-belay-session": "s" };
    const { runId, session } = (await as(name)("/v1/runs?wait=true", { agent: "support", input }, { headers })).body;
    return `${session} ${runId}`;
  };
  const runs = [await start("acme", "a"), await start("acme", "a"), await start("runner", "a")];
  expect([runs[0], new Set(runs).size]).toEqual([runs[1], 2]);
  expect(runs[0]).toMatch(/^s r_/);
});

it("refuses a query parameter that it could only ignore", async () => {
  const { api, run } = await served();
  const { runId } = await run("hi", { session: "s" });
  for (const [method, path, name] of [
    ["GET", `/v1/runs/${runId}?wait=true`, "wait"],
    ["GET", `/v1/runs/${runId}/tree?scope=acme`, "scope"],
    ["GET", "/v1/sessions/s?scope=acme", "scope"],
    ["DELETE", "/v1/sessions/s?dryRun=true", "dryRun"],
    ["GET", "/v1/runs?status=done&status=failed", "status"],
  ])
    expect(await api(path, undefined, { method })).toMatchObject({
      status: 400,
      body: { error: { message: expect.stringContaining(name) } },
    });
  expect((await api(`/v1/runs/${runId}?_=1`)).status).toBe(200);
});
