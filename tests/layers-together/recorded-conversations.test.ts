import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { recordings } from "../../packages/capability-llm/src/vendors/vendors.fixture.ts";
import { folderWith, modelServer, sse } from "../../packages/interface/src/harness.fixture.ts";
import { createRuntime, tool } from "../../packages/interface/src/index.ts";

// GPT-4o as an airline agent, from tau-bench (sierra-research/tau-bench, MIT). The data is not part of this repository.
const folder = recordings("tau-bench");
const file = join(folder ?? "", "gpt-4o-airline.jsonl");

const isWrite = (name) => /^(book|update|cancel|send|transfer)_/.test(name);
const callsOf = (messages) => messages.flatMap((message) => message.tool_calls ?? []).map((call) => call.function);
const withoutIds = (messages) =>
  messages.map((message) => [
    message.role,
    message.content ?? "",
    callsOf([message]).map((call) => [call.name, call.arguments]),
  ]);

async function replay(traj, server, store, session) {
  const results = traj.filter(({ role }) => role === "tool");
  const ran = [];
  const tools = [...new Set(callsOf(traj).map(({ name }) => name))].map((name) =>
    tool({
      name,
      description: name,
      input: { type: "object" },
      effect: isWrite(name) ? "write" : "read",
      needsApproval: isWrite(name),
      execute: (input) => results[ran.push([name, input]) - 1].content,
    }),
  );
  const agent = { name: "airline", model: server.model, instructions: traj[0].content, tools, limits: { steps: 100 } };
  let runtime = await createRuntime({ agents: [agent], store });
  let approvals = 0;
  for (const { content } of traj.filter(({ role }) => role === "user")) {
    let outcome = await (await runtime.start(agent, content, { session })).outcome();
    for (; outcome.status === "paused"; approvals++) {
      await runtime.close();
      runtime = await createRuntime({ agents: [agent], store });
      outcome = await (await runtime.answer(outcome.interrupts[0].id, { type: "approve" })).outcome();
    }
    expect(outcome.status).toBe("done");
  }
  await runtime.close();
  expect(ran).toEqual(callsOf(traj).map((call) => [call.name, JSON.parse(call.arguments)]));
  return approvals;
}

it.skipIf(!folder)(
  "sends a model each recorded conversation, with every write approved after a restart",
  async () => {
    const conversations = readFileSync(file, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).traj);
    const store = `sqlite:${join(folderWith(), "belay.db")}`;
    let traj = [];
    const server = await modelServer(({ messages }, response) => {
      const { content, tool_calls } = traj[messages.length] ?? { content: "The recording ends here." };
      response.end(sse({ content, tool_calls: tool_calls?.map((call, index) => ({ ...call, index })) }, "stop"));
    });

    let approvals = 0;
    for (const [number, conversation] of conversations.entries()) {
      traj = conversation;
      approvals += await replay(traj, server, store, `conversation-${number}`);
      const sent = server.requests.splice(0).map(({ body }) => body.messages);
      const recorded = traj.flatMap(({ role }, at) =>
        role === "user" || role === "tool" ? [traj.slice(0, at + 1)] : [],
      );
      expect(sent.map(withoutIds)).toEqual(recorded.map(withoutIds));
      const ids = sent
        .at(-1)
        .flatMap((message) => message.tool_calls ?? [])
        .map(({ id }) => id);
      expect(sent.at(-1).flatMap((message) => message.tool_call_id ?? [])).toEqual([...new Set(ids)]);
    }
    expect([conversations.length, callsOf(conversations.flat()).length, approvals]).toEqual([100, 621, 167]);
  },
  300_000,
);
