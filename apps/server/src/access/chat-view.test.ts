import { collect } from "@agent/test-kit";
import { expect, it } from "vitest";
import { ChatView, refusalForChat } from "./chat-view.ts";

const view = new ChatView(() => true, "web");
const later = { added: "later" };

it("hides a type of event that it does not list", () => {
  const filter = view.eventFilter();
  filter({ type: "run.queued", runId: "r", data: { agent: "support", input: [] } });
  expect(filter({ type: "tool.progress", runId: "r", data: later })).toBeUndefined();
  expect(filter({ type: "session.renamed", data: later })).toBeUndefined();
});

it("shows the words only of a run that it has seen begin as a top-level one", () => {
  const filter = view.eventFilter();
  const data = { agent: "support", input: [], text: "Hello" };
  filter({ type: "run.queued", runId: "top", data });
  filter({ type: "run.queued", runId: "child", parentRunId: "top", data });
  expect(["top", "child", "unknown"].filter((runId) => filter({ type: "text.delta", runId, data }))).toEqual(["top"]);
});

it("hides a field that it does not list, at every depth", async () => {
  const interrupts = ["question", "approval"].map((kind) => ({ kind, tool: "pay", input: {}, ...later }));
  const content = ["text", "image", "file", "later"].map((type) => ({ type, ...later }));
  const ending = { status: "failed", error: { code: "later", message: "later", ...later } };
  const data = {
    ...{ ...ending, ...later, tool: "pay", interrupt: interrupts[0], answer: { type: "deny", ...later } },
    ...{ input: [{ role: "user", content, ...later }], calls: [{ tool: "pay", ...later }] },
  };
  const types = [
    ...["queued", "started", "resumed", "paused", "finished"].map((name) => `run.${name}`),
    ...["model.started", "model.finished", "text.delta", "text.retracted", "tool.finished", "tool.reconciled"],
    ...["opened", "answered", "closed"].map((name) => `interrupt.${name}`),
  ];
  const info = { ...ending, interrupts, actions: [{ tool: "pay", ...later }], ...later };
  async function* events() {
    for (const type of types) yield { type, runId: "r", data, ...later };
  }
  const run = view.run({ info: async () => info, outcome: async () => info, events, ...later });
  const shown = await collect(run.events());
  expect(shown.map(({ type }) => type)).toEqual(types);
  const agent = view.agent({ name: "support", tools: [{ name: "pay", ...later }], ...later });
  expect(JSON.stringify([shown, run, await run.info(), await run.outcome(), agent])).not.toContain("later");
});

it("hides the message of a refusal that it does not list", () => {
  expect(refusalForChat("journal_damaged", "Run belay verify.")).toBe("The server could not do this.");
});
