import {
  type AgentTask,
  type Clock,
  type ExecuteOptions,
  type ExecutionResult,
  type Executor,
  isNamedBy,
  isRecord,
  type LongTermMemory,
  type Memory,
  type Message,
  type Model,
  type NewMemory,
  type OutputSchema,
  parseJson,
  type TaskUnit,
  type Tool,
  textPart,
} from "@agent/contracts";
import { runModelTask } from "./model-task.ts";
import { runToolTask } from "./tool-task.ts";
import { toolOf } from "./tools.ts";

/** What the executor needs of an agent. `models` are by the key that a task names. */
export type FakeAgent = {
  tools(): readonly Tool[];
  /** Tools that every run may call, although they are not always offered. */
  unlisted?: readonly Tool[];
  models: ReadonlyMap<string, Model>;
  output?: OutputSchema;
};

type Parts = {
  clock: Clock;
  memory: Pick<LongTermMemory, "store" | "search" | "list">;
  agentFor(task: TaskUnit, options: ExecuteOptions): FakeAgent;
};

/** An executor whose timeouts run on `clock`. It needs no schema library and parses no replies. */
export function fakeExecutor({ clock, memory, agentFor }: Parts): Executor {
  return {
    async execute(task, options) {
      if (task.kind === "agent") return admit(task);
      if (task.kind === "model") {
        const { models, output } = agentFor(task, options);
        const model = models.get(task.model);
        if (!model) throw new Error(`agent "${task.agent}" has no model "${task.model}"`);
        const expected = task.purpose === "memory" ? facts : task.purpose ? undefined : output;
        return runModelTask(task, { model, output: expected }, clock, options);
      }
      if (task.purpose === "memory") return runToolTask(task, { tools: memoryTools(memory) }, clock, options);
      if (task.purpose === "flow") {
        // A step's code is a closure. It takes no arguments, and has no fingerprint to check.
        const input = { ...task.input, arguments: "{}", fingerprint: undefined };
        return runToolTask({ ...task, input }, { tools: options.step ? [options.step] : [] }, clock, options);
      }
      // Whether a write happened must be found out even if the run may no longer use its tool.
      const allowed = (task.action !== "reconcile" && task.input.tools) || ["*"];
      const agent = agentFor(task, options);
      const tools = agent.tools().filter(({ name }) => isNamedBy(allowed, name));
      return runToolTask(task, { tools, unlisted: agent.unlisted }, clock, options);
    },
  };
}

/** A child reads text as it is and any other value as JSON. Null adds no message. */
function admit({ id, input }: AgentTask): ExecutionResult {
  const text = typeof input === "string" ? input : JSON.stringify(input);
  const messages: Message[] = input === null ? [] : [{ role: "user", content: [textPart(text)] }];
  return { taskId: id, usage: { durationMs: 0 }, status: "success", output: { type: "admitted", messages } };
}

/** What a consolidation's model must answer with. */
const facts: OutputSchema = {
  schema: { type: "object" },
  async read(text) {
    const value = parseJson(text);
    return isRecord(value) && Array.isArray(value.facts) ? { ok: true, value } : { ok: false, problems: ["no facts"] };
  },
};

/** The calls that orchestration makes by itself, to recall and to consolidate. */
function memoryTools(memory: Parts["memory"]): Tool[] {
  type Input = { query: string; limit: number; facts: NewMemory[] };
  const task = (name: string, work: (input: Input, scope: string) => unknown): Tool =>
    toolOf(name, "idempotent", (input, { scope = "" }) => work(input as Input, scope), {
      validate: (value) => ({ ok: true, value }),
    });
  const lines = (found: Memory[]): string =>
    found.map(({ id, source, createdAt, text }) => `- ${id} (${source ?? createdAt.slice(0, 10)}): ${text}`).join("\n");
  return [
    task("search", ({ query, limit }, scope) => memory.search(scope, query, { limit }).then(lines)),
    task("related", (_, scope) => memory.list(scope, { limit: 80 }).then(lines)),
    task("save", ({ facts }, scope) => memory.store(scope, facts)),
  ];
}
