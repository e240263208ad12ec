// Turns definitions into AgentPlans, as the interface does on the real layers.
import { isNamedBy } from "@agent/contracts";
import * as kit from "@agent/test-kit";
import { policies } from "../index.ts";
import { flowContext } from "./flow-context.fixture.ts";
import { artifactTool, delegateTool, handoffTool } from "./tools.fixture.ts";
import { clock, world } from "./world.fixture.ts";

const toolsOf = ({ tools = [] }) => (Array.isArray(tools) ? tools.flat() : tools.list());
const membersOf = (options) => [
  ...[options.workers, options.handoffs, options.agents].flatMap((members) => members ?? []),
  ...toolsOf(options).flatMap(({ member }) => member ?? []),
];

/** `model` is a model, a list of them, or a function that names one of the runtime's `models` for each run. */
function modelsOf({ model = [], context }, named) {
  const models = new Map();
  const planOf = (one) => {
    const { provider, id, contextWindow, price, timeoutMs } = one;
    const name = `${provider}/${id}`;
    const key = (models.get(name) ?? one) === one ? name : `${name}#${models.size}`;
    models.set(key, one);
    return { key, provider, id, contextWindow, price, timeoutMs };
  };
  const routed = (run, route = model(run)) => ({ models: [planOf(named(route))], route });
  const choice = typeof model === "function" ? routed : { models: [model].flat().map(planOf) };
  return { models, choice, summarizer: context?.model && planOf(context.model) };
}

function contextOf(given = {}) {
  if (given.plan) return { policy: given, options: { policy: "custom" } };
  const { model: _, policy = "tiered", ...options } = typeof given === "string" ? { policy: given } : given;
  return {
    policy: policies[policy](options),
    compactAtTokens: options.compactAtTokens,
    maxAttachmentBytes: options.maxAttachmentBytes,
    options: { policy, ...options },
  };
}

/** The parts of an engine that stand for today's code. A replay check needs these and no store. */
export function codeOf({
  agents,
  store,
  middleware = [],
  models: named,
  secrets = [],
  executor,
  memory = world().memory,
}) {
  const listed = new Map();
  const artifactReader = artifactTool(store);

  function planOf(options) {
    const { name, instructions = "", settings = {}, limits = {}, workers = [], handoffs = [], memory, body } = options;
    const { output, prompt, approvalTimeoutMs } = options;
    const { models, ...choices } = modelsOf(options, named);
    const team = [...workers.map(delegateTool), ...handoffs.map(handoffTool)];
    const tools = () => [...toolsOf(options), ...team];
    const timed = (tool) => (approvalTimeoutMs ? { approvalTimeoutMs, ...tool } : tool);
    return {
      ...{ name, instructions, settings, limits, output, prompt, approvalTimeoutMs, artifactReader, ...choices },
      context: contextOf(options.context),
      memory: memory && { recall: memory.recall ?? 0, facts: { type: "object" } },
      toolsFor: (access) => tools().filter((tool) => isNamedBy(access?.tools ?? ["*"], tool.name)),
      middleware: [...(options.middleware ?? []), ...middleware],
      flow: body && (async (port) => (await body(port.input, flowContext(port, wire))) ?? null),
      members: membersOf(options).map((member) => member.name),
      team: listed,
      retry: { attempts: 4, baseMs: 500, maxMs: 30_000, ...options.retry },
      // The fake executor is given this with each task, and looks in it for what to run.
      capabilities: { models, output, tools: () => tools().map(timed), unlisted: [artifactReader] },
    };
  }

  function wire(definitions, plans) {
    for (const options of definitions) {
      if (listed.has(options.name) || plans.has(options.name)) continue;
      plans.set(options.name, planOf(options));
      wire(membersOf(options), plans);
    }
  }

  wire(agents, listed);
  const agentFor = (task, options) => options.agent ?? listed.get(task.agent).capabilities;
  const standard = kit.fakeExecutor({ clock: clock(), memory, agentFor });
  return {
    agents: listed,
    executor: typeof executor === "function" ? executor(standard) : (executor ?? standard),
    secrets: kit.fakeSecrets(secrets),
    outputFilter: { clean: (text) => text, stream: (emit) => ({ push: emit, end() {} }) },
    version: "test",
    clock: clock(),
  };
}
