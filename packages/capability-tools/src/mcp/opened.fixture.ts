import { isToolError, outputParts, textOf } from "@agent/contracts";
import { onTestFinished } from "vitest";
import { toolRegistry } from "../registry.ts";
import { attemptTask } from "../task.fixture.ts";
import { mcp } from "./mcp.ts";

/** A source opened as a runtime would. `attempt` gives a call's text, or the kind of its error and the message. */
export async function opened(options, baseDir = ".") {
  const [secrets, logs] = [[], []];
  const at = (level) => (fields, message) => logs.push({ level, message, ...fields });
  const logger = { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
  const tools = await mcp(options).open({ baseDir, addSecrets: (values) => secrets.push(...values), logger });
  onTestFinished(() => tools.close());
  const get = (name) => tools.list().find((tool) => tool.name === name);
  const call = async (name, input = {}, signal = new AbortController().signal) =>
    outputParts(await get(name).execute(input, { signal }));
  const attempt = (...args) =>
    call(...args).then(textOf, (error) => `${isToolError(error) ? error.class : "unknown"}: ${error.message}`);
  /** Prepares a call and then executes it, as a run does. It gives the executor's result. */
  const perform = async (name, input = {}, timeoutMs?) => {
    const toolset = { tools: toolRegistry(tools.list()) };
    const step = (action, given, options?) =>
      attemptTask(action, { tool: name, arguments: JSON.stringify(given) }, toolset, options);
    const { output: prepared } = await step("prepare", input);
    return step("execute", prepared.input, { timeoutMs: timeoutMs ?? prepared.timeoutMs });
  };
  return { tools, get, perform, call, attempt, secrets, logs, names: () => tools.list().map(({ name }) => name) };
}
