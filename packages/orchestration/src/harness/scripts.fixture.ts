// Models and agents that behave in set ways.
import { textOf } from "@agent/contracts";
import * as kit from "@agent/test-kit";
import { agent } from "./agents.fixture.ts";

/** The text of a request's last user message. */
export const taskOf = ({ messages }) => textOf(messages.findLast(({ role }) => role === "user").content);

/** The texts of the results that a request ends with. */
export function resultsOf({ messages }) {
  const last = messages.at(-1);
  return last.role === "tool" ? last.content.map((part) => textOf(part.content)) : [];
}

/** A model that makes the calls that `callsFor` gives for its task, and then answers with their results. */
export function callingOnce(callsFor) {
  return kit.scriptedModel((request) =>
    resultsOf(request).length > 0 ? resultsOf(request).join(" | ") : { calls: callsFor(taskOf(request)) },
  );
}

/** A model that gives its whole task to each of these agents at once. */
export const askingAll = (...names) => callingOnce((task) => names.map((name) => ({ name, input: { task } })));

/** An agent that answers each task with `reply`, or with what that function makes of it. */
export function saying(name, reply, options = {}) {
  const answer = (request, more) => (typeof reply === "function" ? reply(taskOf(request), more) : reply);
  return agent({ name, model: kit.scriptedModel(answer), ...options });
}

/** An agent that calls its one tool and answers with the result. */
export function using(name, tool, inputFor = () => ({}), options = {}) {
  const model = callingOnce((task) => [{ name: tool.name, input: inputFor(task) }]);
  return agent({ name, model, tools: [tool], ...options });
}

/** An agent that gives its task to all of its workers. */
export const bossOf = (workers, options = {}) =>
  agent({ name: "boss", model: askingAll(...workers.map(({ name }) => name)), workers, ...options });

/** An agent that calls a tool at every step, until a limit stops it. */
export function endless(name, options = {}) {
  const tools = [kit.toolOf("look", "read", () => "more")];
  return agent({ name, model: kit.scriptedModel(() => kit.calling("look")), tools, ...options });
}
