import { inputSchemaOf, runToEnd, type Schema } from "@agent/capability-tools";
import {
  type Action,
  BelayError,
  type Json,
  messageOf,
  type Reconciliation,
  type Tool,
  type ToolContext,
} from "@agent/contracts";
import { amount, anyFunction, given, identifier, limitsSchema, positive } from "@agent/contracts/options";
import type { AgentPlan, FlowPort, Step } from "@agent/orchestration";
import type { AgentRef, PatternContext } from "@agent/orchestration/patterns";
import * as z from "zod";
import { type FlowDefinition, isFlow, type Member, memberSchema, nameOf } from "../options/agent-options.ts";
import { asJson } from "../options/as-json.ts";
import { nonBlank, required } from "../options/fields.ts";
import { isChildInput } from "../options/run-input.ts";
import { warnOfUnusedRecovery } from "../options/unused-options.ts";
import type { FlowContext, StepOptions } from "./flow-context.ts";
import { asStepOf, stepOf } from "./inside-step.ts";

type Members = {
  describe(name: string): { description?: string; isFlow?: boolean };
  assertSuits(flow: string, child: Member, data: Json | undefined): Promise<void>;
  bring(member: Member): Promise<ReadonlyMap<string, AgentPlan>>;
};

const stepOptions = z.strictObject({
  effect: z.enum(["read", "idempotent", "write"]).default("write"),
  input: z.unknown().optional(),
  timeoutMs: positive.default(60_000),
  needsApproval: z.boolean().optional(),
  reconcile: anyFunction<NonNullable<StepOptions["reconcile"]>>().optional(),
  settleMs: amount.optional(),
});
const runOptions = z.strictObject({ limits: limitsSchema.optional() });
const forwardOptions = runOptions.extend({ note: z.string().optional() });
const askOptions = z.strictObject({
  schema: z.custom<Schema<unknown>>((value) => Object(value) === value).optional(),
  timeoutMs: positive.optional(),
});
const writeOptions = z.strictObject({ version: z.int().min(0).optional() });

/** Builds the context of one run of a flow. Each method checks its arguments, and asks orchestration's port for a step. */
export function makeContext(
  port: FlowPort,
  { name: flow, approvalTimeoutMs }: FlowDefinition,
  members: Members,
): FlowContext & PatternContext {
  const named = (name: string): string =>
    given(identifier, name, `A step's name, its first argument, in flow "${flow}"`);
  const valid = <T>(name: string, schema: z.ZodType<T>, value: unknown): T =>
    given(schema, value, `Step "${named(name)}" of flow "${flow}"`);

  function requestStep<Value>(
    step: Omit<Step, "effect" | "timeoutMs"> & Partial<Step>,
    read = (value: unknown) => value,
  ): Promise<Value> {
    named(step.name);
    if (stepOf(port))
      throw new BelayError(
        "invalid_input",
        `Step "${step.name}" is inside another step, where a resumed run would never come to it. Move it out.`,
      );
    const value = port.step({ effect: "read", timeoutMs: 60_000, ...step }).then(read);
    // A step may fail while the flow is awaiting another. That must not count as an unhandled rejection.
    value.catch(() => {});
    return value as Promise<Value>;
  }

  function child<Output>(
    name: string,
    agent: AgentRef,
    task: Json,
    how: Omit<Extract<Action, { type: "delegate" }>, "type" | "agent">,
  ): Promise<Output> {
    const member = valid(name, memberSchema, agent);
    const target = nameOf(member);
    const action = { type: "delegate", agent: target, ...how } as const;
    const agents = new Map<string, AgentPlan>();
    return requestStep({
      name,
      input: task === null ? {} : { task },
      action,
      signature: [how.forward ? "forward" : "run", target, task],
      agents,
      async load() {
        for (const [known, plan] of await members.bring(member)) agents.set(known, plan);
        await members.assertSuits(flow, member, port.data);
      },
    });
  }

  function toolOf(name: string, work: (context: ToolContext) => unknown, options: z.infer<typeof stepOptions>): Tool {
    const { effect, timeoutMs, settleMs, reconcile } = options;
    const stored = (value: unknown): string =>
      value === undefined ? "" : JSON.stringify(asJson(value, `The value of step "${name}"`));
    return {
      ...{ name, description: "", inputSchema: {}, effect, timeoutMs, settleMs },
      validate: (value) => ({ ok: true, value }),
      execute: async (_, context) =>
        stored(await asStepOf(port, context, () => runToEnd(work(context), context.signal))),
      reconcile:
        reconcile &&
        (async (_, context) => {
          const found = (await runToEnd(reconcile(context), context.signal)) as Reconciliation;
          return found?.happened === true ? { happened: true, output: stored(found.output) } : found;
        }),
    };
  }

  const { runId, session, scope, user, data, input, elapsedMs, explain } = port;
  const context: FlowContext & PatternContext = {
    ...{ runId, session, scope, user, data, input, elapsedMs, explain },
    credential(name) {
      const message = `Flow "${flow}" asks for the credential "${name}" between its steps, where a resumed run would ask again. Ask inside a step.`;
      return stepOf(port)?.credential(name) ?? Promise.reject(new BelayError("invalid_input", message));
    },
    step(name, work, unchecked = {}) {
      const options = valid(name, stepOptions, unchecked);
      const input = asJson(options.input ?? {}, `The input of step "${name}"`);
      const { effect, timeoutMs, needsApproval } = options;
      const tool = toolOf(name, valid(name, anyFunction<typeof work>(), work), options);
      warnOfUnusedRecovery(`A step of flow "${flow}"`, tool);
      const approval = { approvalTimeoutMs, ...(needsApproval && { approval: {} }) };
      return requestStep({ name, signature: ["step", input], input, effect, timeoutMs, tool, ...approval });
    },
    run(name, agent, input, options = {}) {
      const task = asJson(valid(name, required("give the child an input."), input), `The input of step "${name}"`);
      const how = valid(name, runOptions, options);
      const member = valid(name, memberSchema, agent);
      // A flow takes any value. An agent is refused what looks like a faulty input, such as empty text.
      const takesAny = members.describe(nameOf(member)).isFlow ?? (typeof member !== "string" && isFlow(member));
      const asData = task === null || (takesAny && !isChildInput(task));
      return child(name, agent, task, asData ? { ...how, asData } : how);
    },
    forward<Output>(name: string, agent: AgentRef, options = {}): Promise<Output> {
      const { note, limits } = valid(name, forwardOptions, options);
      return child(name, agent, note?.trim() || null, { forward: true, limits });
    },
    read: (name, work, timeoutMs) => context.step(name, work, { effect: "read", timeoutMs }) as ReturnType<typeof work>,
    pass(name, agent, value) {
      const isText = typeof value === "string" && isChildInput(value);
      return child(name, agent, (value as Json) ?? null, isText ? {} : { asData: true });
    },
    round: (name, agent, { note, task, limits, ...round }) =>
      child(name, agent, task ?? note ?? null, { forward: task === undefined, limits, round }),
    ask(name, text, options = {}) {
      const message = valid(name, nonBlank, text);
      const { schema, timeoutMs } = valid(name, askOptions, options);
      const own = schema && schemaOf(name, schema);
      const put = (tries: number, wording: string): Promise<never> => {
        // A stored reply fits the JSON Schema, but a zod schema may still transform or refuse it. Since the reply
        // cannot be taken back, a refusal asks again in a new step.
        const read = async (reply: unknown): Promise<unknown> => {
          const checked = await own?.validate(reply as Json);
          if (checked?.ok !== false) return checked ? checked.value : reply;
          return put(tries + 1, `${message}\nThe last reply did not fit: ${checked.problems.join("; ")}`);
        };
        const step = {
          name: tries === 1 ? name : `${name.slice(0, 180).toWellFormed()} (try ${tries})`,
          question: { message: wording, schema: own?.inputSchema, timeoutMs },
        };
        return requestStep(
          { ...step, signature: ["ask", message], input: {}, load: own?.load },
          own?.hasOwnCode ? read : undefined,
        );
      };
      return put(1, message);
    },
    sleep(name, length) {
      const ms = Math.max(0, valid(name, z.number(), length));
      return requestStep({ name, signature: "sleep", input: { ms }, action: { type: "sleep", ms } });
    },
    board: {
      read(name, key) {
        const input = { key: valid(name, identifier, key) };
        return requestStep(
          { name, signature: ["read", key], input, action: { type: "board", verb: "read" } },
          (entry) => entry ?? undefined,
        );
      },
      write(name, key, value, options = {}) {
        const { version = 0 } = valid(name, writeOptions, options);
        const input = {
          key: valid(name, identifier, key),
          value: asJson(value ?? null, `The value for "${key}"`),
          version,
        };
        return requestStep({ name, signature: ["write", input], input, action: { type: "board", verb: "write" } });
      },
    },
    roster(agents) {
      const line = (name: string): string =>
        [`- ${name}`, members.describe(name).description].filter(Boolean).join(": ");
      // The roster is stored as a step, so that editing a description does not change a run that has begun.
      return context.step("roster", () => agents.map(line).join("\n"), { effect: "read" });
    },
  };
  return context;
}

function schemaOf(step: string, schema: Schema<unknown>): ReturnType<typeof inputSchemaOf> {
  try {
    return inputSchemaOf(schema);
  } catch (error) {
    throw new BelayError("invalid_input", `The schema of step "${step}" is not valid: ${messageOf(error)}.`);
  }
}
