import { textOf } from "@agent/contracts";
import { memoryStore } from "@agent/infra";
import { onTestFinished } from "vitest";
import { agent, createRuntime } from "./index.ts";
import { scriptedModel } from "./testing.ts";

/** The text of a request's last user message. */
export const taskOf = ({ messages }) => textOf(messages.findLast(({ role }) => role === "user").content);

/** The texts of the results that a request ends with. */
export function resultsOf({ messages }) {
  const last = messages.at(-1);
  return last.role === "tool" ? last.content.map((part) => textOf(part.content)) : [];
}

/** An agent that answers each task with `reply`, or with what that function makes of it. */
export function saying(name, reply, options = {}) {
  const answer = (request, more) => (typeof reply === "function" ? reply(taskOf(request), more) : reply);
  return agent({ name, model: scriptedModel(answer), retry: { baseMs: 1 }, ...options });
}

/** A model that makes the calls that `callsFor` gives for its task, and then answers with their results. */
export function callingOnce(callsFor) {
  return scriptedModel((request) =>
    resultsOf(request).length > 0 ? resultsOf(request).join(" | ") : { calls: callsFor(taskOf(request)) },
  );
}

/** An agent that calls its one tool and answers with the result. */
export function using(name, tool, inputFor = () => ({}), options = {}) {
  const model = callingOnce((task) => [{ name: tool.name, input: inputFor(task) }]);
  return agent({ name, model, tools: [tool], retry: { baseMs: 1 }, ...options });
}

/** A supervisor's model that gives its whole task to each of these at once. */
export const askingAll = (...names) => callingOnce((task) => names.map((name) => ({ name, input: { task } })));

/** A runtime, closed after the test, whose `start` and `run` are for the first agent. */
export async function launch(agents, { store = memoryStore(), ...options } = {}) {
  const all = [agents].flat();
  const runtime = await createRuntime({ agents: all, store, ...options });
  onTestFinished(() => runtime.close());
  const start = (input = "go", runOptions = {}) => runtime.start(all[0].name, input, runOptions);
  const approve = async ({ interrupts }) => (await runtime.answer(interrupts[0].id, { type: "approve" })).outcome();
  const resume = async ({ runId }, more) => (await runtime.resume(runId, more)).outcome();
  return { runtime, store, start, approve, resume, run: async (...args) => (await start(...args)).outcome() };
}
