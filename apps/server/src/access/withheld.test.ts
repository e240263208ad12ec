import { once } from "node:events";
import { expect, it, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { keys, served } from "../server.fixture.ts";

const clerk = { name: "clerk", key: "clerk-key-001", scope: "acme", can: ["run", "answer"] };
const asClerk = { headers: { authorization: `Bearer ${clerk.key}` } };
const shop = () => served({ keys: [...keys, clerk] });

it("shows a key without read nothing of another's run that it cancels, resumes or starts again", async () => {
  const { as, run } = await shop();
  for (const [runId, input] of Object.entries({ done: "say 4711", paused: "refund 4711", failed: "fail 4711" }))
    await run(input, { runId, session: `4711-${runId}` }, as("acme"));
  const seen = [];
  for (const id of ["done", "paused", "failed"])
    for (const path of ["resume", "resume?wait=true", "cancel?wait=true"])
      seen.push((await as("runner")(`/v1/runs/${id}/${path}`, {})).body);
  seen.push(await run("say 4711", { runId: "done" }, as("runner")));
  expect(seen.map(({ runId, withheld }) => [typeof runId, withheld])).toEqual(Array(10).fill(["string", true]));
  expect([seen[1].status, seen[4].status, seen[5].status, seen[7].error.code]).toEqual([
    "done",
    "paused",
    "cancelled",
    "bad_key",
  ]);
  expect(JSON.stringify(seen.map(({ traceId: _, ...rest }) => rest))).not.toMatch(/4711|vendor|refund/);
});

it("gives such a key the outcome of its own run, and again for its own Idempotency-Key", async () => {
  const { as, run } = await shop();
  const headers = { "idempotency-key": "k" };
  const start = async () =>
    (await as("runner")("/v1/runs?wait=true", { agent: "support", input: "hi" }, { headers })).body;
  const outcomes = [await run("hi", { runId: "r" }, as("runner")), await start(), await start()];
  expect(outcomes.map(({ output }) => output)).toEqual(Array(3).fill("You said: hi"));
});

const chat = (messages) => ["/v1/agents/support/chat", { id: "s", messages }];
const agUi = (more) => ["/v1/agents/support/ag-ui", { threadId: "s", runId: "r", messages: [], ...more }];

it.each([
  ["HTTP", (id) => [`/v1/interrupts/${id}/answer?wait=true`, { type: "approve" }]],
  [
    "useChat",
    (id) =>
      chat([
        {
          role: "assistant",
          parts: [{ type: "tool-refund", state: "approval-responded", approval: { id, approved: true } }],
        },
      ]),
  ],
  ["AG-UI", (interruptId) => agUi({ resume: [{ interruptId, status: "resolved", payload: { approved: true } }] })],
])("takes its answer through %s, and does not show what came of it", async (_, request) => {
  const { as, run, refunds } = await shop();
  const { interrupts, runId } = await run("refund 5", { session: "s" }, as("acme"));
  const text = JSON.stringify((await as()(...request(interrupts[0].id), asClerk)).body);
  expect([refunds, text.includes(runId), /paid|refund/.test(text)]).toEqual([[5], true, false]);
});

it.each([
  ["useChat", chat([{ id: "m", role: "user", parts: [{ type: "text", text: "look" }] }])],
  ["AG-UI", agUi({ messages: [{ id: "m", role: "user", content: "look" }] })],
])("does not replay a run to it for a message that is sent again through %s", async (_, request) => {
  const { as } = await shop();
  const [first, again] = [await as("runner")(...request), await as("runner")(...request)];
  expect([first.body, again.body]).toEqual([
    expect.stringContaining("order"),
    expect.stringContaining("permission read"),
  ]);
  expect(again.body).not.toContain("order");
});

it("shows it on a socket only the runs that it started there", async () => {
  const { as, run, url } = await shop();
  await run("look", { runId: "theirs" }, as("acme"));
  const socket = new WebSocket(`${url.replace("http", "ws")}/v1/ws`, asClerk);
  onTestFinished(() => socket.terminate());
  await once(socket, "open");
  const ask = (command, last) =>
    new Promise((resolve) => {
      const got = [];
      socket.removeAllListeners("message").send(JSON.stringify(command));
      socket.on("message", (bytes) => got.push(JSON.parse(bytes)) && got.at(-1).type === last && resolve(got));
    });
  const seen = [await ask({ type: "start", agent: "support", input: "look", runId: "theirs" }, "outcome")];
  for (const type of ["cancel", "resume", "unsubscribe"]) seen.push(await ask({ type, runId: "theirs" }, "accepted"));
  expect(JSON.stringify(seen)).not.toMatch(/look|order/);
  const paused = (await ask({ type: "start", agent: "support", input: "refund 5" }, "outcome")).at(-1).run;
  const rest = await ask(
    { type: "answer", interruptId: paused.interrupts[0].id, answer: { type: "approve" } },
    "outcome",
  );
  expect(rest.at(-1).run.output).toBe("Result: paid");
});
