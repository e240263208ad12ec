import { isToolError, outputParts, textOf } from "@agent/contracts";
import { onTestFinished } from "vitest";
import { setUp, transcript } from "../harness.fixture.ts";
import { mcp } from "./mcp.ts";

/** A source opened as a runtime would. `attempt` gives a call's text, or the kind of its error and the message. */
export async function opened(options) {
  const [secrets, logs] = [[], []];
  const at = (level) => (fields, message) => logs.push({ level, message, ...fields });
  const logger = { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
  const tools = await mcp(options).open({ baseDir: ".", addSecrets: (values) => secrets.push(...values), logger });
  onTestFinished(() => tools.close());
  const get = (name) => tools.list().find((tool) => tool.name === name);
  const call = async (name, input = {}, signal = new AbortController().signal) =>
    outputParts(await get(name).execute(input, { signal }));
  const attempt = (...args) =>
    call(...args).then(textOf, (error) => `${isToolError(error) ? error.class : "unknown"}: ${error.message}`);
  return { tools, get, call, attempt, secrets, logs, names: () => tools.list().map(({ name }) => name) };
}

/** Runs an agent that makes these calls, one a step. `results` is what the model was last shown of them. */
export async function running(options, calls, runtimeOptions = {}) {
  const script = [...calls.map(([name, input = {}]) => ({ calls: [{ name, input }] })), "ok"];
  const parts = await setUp(script, { tools: [mcp(options)] }, runtimeOptions);
  const results = () => transcript(parts.model.requests.at(-1).messages.filter(({ role }) => role === "tool"));
  return { ...parts, results };
}
