// The public functions of the patterns. Each checks its options and makes a flow of an algorithm from orchestration.
import { BelayError, type Evaluator, type Improver, type Json } from "@agent/contracts";
import { callback, check, count, numeric, positive, subjectOf } from "@agent/contracts/options";
import * as patterns from "@agent/orchestration/patterns";
import * as z from "zod";
import { type Agent, agent, type GivenOptions, type OutputOf } from "./agent.ts";
import { evaluatorSchema, isJudge, type Judge, toCheck } from "./evaluators/evaluate.ts";
import { type Flow, type FlowBasics, patternFlow } from "./flow.ts";
import { type AgentOptions, type Member, memberSchema, nameOf } from "./options/agent-options.ts";
import { flowBasics } from "./options/definition-schema.ts";
import { nonBlank } from "./options/fields.ts";
import { toolNames } from "./options/guard-options.ts";
import { modelSchema } from "./options/model-options.ts";
import type { AcceptedBy } from "./run-schemas/types.ts";

type SupervisorOptions<Given, Data> = GivenOptions<Given, Data> & {
  /** The agents that it gives tasks to. There must be at least one. */
  workers: readonly Member[];
};

/**
 * An agent that splits a request between its workers and combines their answers. It takes every option of an agent.
 * Its own `instructions` replace the standard ones.
 *
 * @example
 * ```ts
 * import { agent, supervisor } from "belay-agent";
 *
 * const billing = agent({ name: "billing", description: "Invoices and refunds", model: "auto" });
 * const shipping = agent({ name: "shipping", description: "Parcels and delays", model: "auto" });
 * const desk = supervisor({ name: "desk", model: "auto", workers: [billing, shipping] });
 * await desk.run("Where is order 7, and has it been invoiced?");
 * ```
 */
export function supervisor<
  Given extends AgentOptions["output"] = undefined,
  Data extends AgentOptions["data"] = undefined,
>(options: SupervisorOptions<Given, Data>): Agent<OutputOf<Given>, AcceptedBy<Data, Json>> {
  const made = agent<Given, Data>({
    ...options,
    instructions: options?.instructions ?? patterns.supervisorInstructions,
  });
  if (made.workers?.length) return made;
  throw new BelayError("invalid_config", `${subjectOf("supervisor", options)}: workers: give at least one agent.`);
}

type PipelineOptions<Output> = FlowBasics & {
  /** The stages, in order: agents, flows, patterns or their names. */
  agents: readonly [...Member[], Member<Output>] | readonly Member[];
};

const pipelineSchema = z.strictObject({ ...flowBasics, agents: z.array(memberSchema).min(1) });

/**
 * Runs agents one after another. Each output is the next agent's input, and the last is the pipeline's output. Only
 * the first agent sees the conversation.
 *
 * @example
 * ```ts
 * import { agent, pipeline } from "belay-agent";
 *
 * const draft = agent({ name: "draft", model: "auto", instructions: "Write a short reply." });
 * const translate = agent({ name: "translate", model: "auto", instructions: "Translate this into French." });
 * const { output } = await pipeline({ name: "reply", agents: [draft, translate] }).run("My parcel is late.");
 * ```
 */
export function pipeline<Output = string>(options: PipelineOptions<Output>): Flow<Output> {
  const checked = check(pipelineSchema, options, subjectOf("pipeline", options));
  return patternFlow(checked, (ctx) => patterns.runPipeline(ctx, checked.agents.map(nameOf)));
}

type Repeating = {
  /**
   * A write that an earlier round, plan or turn has made is not made again, except by these tools and steps, such as
   * those that edit a draft. `*` stands for any text. Default: none.
   */
  repeatable?: readonly string[];
};

/** What the patterns that run an agent more than once all take. */
const repeating = { ...flowBasics, repeatable: toolNames.default([]) };

type PlannerOptions<Given> = FlowBasics &
  Repeating & {
    /** The model that writes the plans and the final answer. */
    model: AgentOptions["model"];
    /** The agents that subtasks can be given to. The model is shown their names and descriptions. */
    workers: readonly Member[];
    /** Added to that model's standard instructions. */
    instructions?: string;
    /** A zod schema or a JSON Schema for the final answer. Default: text. */
    output?: Given;
    /** How many new plans may follow failed subtasks, before the run fails with `plan_failed`. Default: 2. */
    maxReplans?: number;
  };

const plannerSchema = z.strictObject({
  ...repeating,
  model: modelSchema,
  workers: z.array(memberSchema).min(1),
  instructions: z.string().optional(),
  output: z.custom<AgentOptions["output"]>().optional(),
  maxReplans: numeric(z.int().min(0)).default(2),
});

/**
 * Has a model split the request into subtasks with dependencies. The subtasks run in that order, in parallel where
 * they can, and the model then answers from their results.
 *
 * @example
 * ```ts
 * import { agent, planner } from "belay-agent";
 *
 * const search = agent({ name: "search", description: "Finds facts", model: "auto" });
 * const analyst = agent({ name: "analyst", description: "Compares figures", model: "auto" });
 * await planner({ name: "research", model: "auto", workers: [search, analyst] }).run("Which plan is cheaper?");
 * ```
 */
export function planner<Given extends AgentOptions["output"] = undefined>(
  options: PlannerOptions<Given>,
): Flow<OutputOf<Given>> {
  const checked = check(plannerSchema, options, subjectOf("planner", options));
  const { model, workers, instructions = "", output, maxReplans, repeatable, ...basics } = checked;
  const helper = (role: string, task: string): AgentOptions => ({
    name: `${basics.name}.${role}`,
    model,
    instructions: `${task}\n\n${instructions}`.trim(),
  });
  const names = workers.map(nameOf);
  const plans = { ...helper("plan", patterns.planInstructions), output: planSchema(names) };
  const answers = { ...helper("answer", patterns.answerInstructions), output };
  const planning = { planAgent: plans.name, answerAgent: answers.name, workers: names, maxReplans, repeatable };
  return patternFlow({ ...basics, agents: [plans, answers, ...workers] }, (ctx) => patterns.runPlanner(ctx, planning));
}

/** The output schema of the planning agent. A plan that cannot run does not fit it, so the model is asked to correct it. */
function planSchema(workers: readonly string[]): z.ZodType<{ subtasks: patterns.Subtask[] }> {
  const subtask = z.object({
    id: z.string().min(1).max(40),
    worker: z.enum(workers),
    task: nonBlank,
    dependsOn: z.array(z.string()).default([]),
  });
  return z.object({ subtasks: z.array(subtask).max(50) }).superRefine(({ subtasks }, { addIssue }) => {
    const message = patterns.planFault(subtasks);
    if (message) addIssue({ code: "custom", message });
  });
}

type ReflectOptions<Output> = Partial<FlowBasics> &
  Repeating & {
    /**
     * Each judges every round, in order. A round's score is the mean of theirs, and it passes only if all of them say
     * so.
     */
    evaluators: readonly (Evaluator<Output> | Judge)[];
    /** How many times the agent may run. Default: 3. */
    maxRounds?: number;
    /**
     * Once the run has been going for this long, pauses excluded, the best round so far is the answer. The first round
     * is never cut short. Default: no limit.
     */
    timeBudgetMs?: number;
    /**
     * Turns a round's problems into instructions for the next. The default asks for each to be fixed, and calls no
     * model.
     */
    improver?: Improver<Output>;
  };

const reflectSchema = z.strictObject({
  ...repeating,
  name: flowBasics.name.optional(),
  evaluators: z.array(evaluatorSchema).min(1),
  maxRounds: count.default(3),
  timeBudgetMs: positive.optional(),
  improver: callback<Improver>().optional(),
});
const adviceSchema = z.array(z.object({ problem: z.string(), instruction: z.string() }));

/**
 * Runs an agent, has its output judged, and runs it again with the problems that were found. The output is that of the
 * first round to pass, or else of the round with the best score. Its name is by default `<agent>.reflect`.
 *
 * @example
 * ```ts
 * import { agent, evaluators, reflect } from "belay-agent";
 *
 * const writer = agent({ name: "writer", model: "auto" });
 * const checked = reflect(writer, { evaluators: [evaluators.rules({ maxChars: 280 })], maxRounds: 2 });
 * const { output } = await checked.run("Announce our new opening hours.");
 * ```
 */
export function reflect<Output = string>(
  agent: Member<Output>,
  options: ReflectOptions<NoInfer<Output>>,
): Flow<Output> {
  check(memberSchema, agent, `${subjectOf("reflect", options)}: agent`);
  const checked = check(reflectSchema, options ?? {}, subjectOf("reflect", options));
  const { evaluators: given, maxRounds, timeBudgetMs, improver: advise, repeatable, ...basics } = checked;
  const name = basics.name ?? `${nameOf(agent)}.reflect`;
  const evaluators = given.map((one, at) =>
    isJudge(one) ? { ...one, judge: { ...one.judge, name: `${name}.judge${at + 1}` } } : one,
  );
  const about = {
    description: typeof agent === "string" ? undefined : agent.description,
    ...basics,
    name,
    agents: [agent, ...evaluators.filter(isJudge).map(({ judge }) => judge)],
    load: async (host) => {
      for (const one of evaluators) if ("load" in one) await one.load?.(host);
    },
  } satisfies Parameters<typeof patternFlow>[0];
  const improver: Improver = async (...args) =>
    check(adviceSchema, await (advise ?? patterns.plainAdvice)(...args), "What the improver returned");
  const reflection = { checks: evaluators.map(toCheck), maxRounds, timeBudgetMs, improver, repeatable };
  return patternFlow(about, (ctx) => patterns.runReflection(ctx, { agent: nameOf(agent), ...reflection }));
}

type RoundTableOptions = FlowBasics &
  Repeating & {
    /** At least two agents, in the order in which they speak. None may be named `all` or `coordinator`. */
    peers: readonly Member[];
    /** How many messages the peers may send in all. Default: 8. */
    maxTurns?: number;
  };

const roundTableSchema = z.strictObject({
  ...repeating,
  peers: z
    .array(memberSchema)
    .min(2, "give at least two agents.")
    .refine(
      (peers) => new Set([...peers.map(nameOf), "all", "coordinator"]).size === peers.length + 2,
      'each peer needs its own name, which is not "all" or "coordinator".',
    ),
  maxTurns: count.default(8),
});

/**
 * Lets peers speak in turn, through a coordinator, until all have accepted one proposal or `maxTurns` have been taken.
 *
 * @example
 * ```ts
 * import { agent, roundTable } from "belay-agent";
 *
 * const buyer = agent({ name: "buyer", model: "auto", instructions: "Pay as little as you can." });
 * const seller = agent({ name: "seller", model: "auto", instructions: "Take no less than $80." });
 * const { output } = await roundTable({ name: "deal", peers: [buyer, seller] }).run("Agree on the bicycle's price.");
 * console.log(output.agreed, output.proposal);
 * ```
 */
export function roundTable(options: RoundTableOptions): Flow<patterns.TableResult> {
  const { peers, maxTurns, repeatable, ...basics } = check(roundTableSchema, options, subjectOf("roundTable", options));
  const table = { names: peers.map(nameOf), maxTurns, repeatable };
  return patternFlow({ ...basics, agents: peers }, (ctx) => patterns.runRoundTable(ctx, table));
}
