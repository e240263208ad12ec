import { callback, identifier } from "@agent/contracts/options";
import * as z from "zod";
import {
  agentSchema,
  anySchema,
  type Definition,
  type FlowDefinition,
  isFlow,
  memberSchema,
  overridableOptions,
  withoutMethods,
} from "./agent-options.ts";
import { guardOptions } from "./guard-options.ts";

/** The schemas of the options that every flow and pattern takes. */
export const flowBasics = {
  name: identifier,
  description: z.string().optional(),
  input: anySchema.optional(),
  data: anySchema.optional(),
  middleware: guardOptions.middleware,
  limits: overridableOptions.limits,
  retry: overridableOptions.retry,
  approvalTimeoutMs: overridableOptions.approvalTimeoutMs,
};

/** A flow is checked again where it is used, since it may have been copied with changes, as in `{ ...flow, limits }`. */
const flowSchema = z.preprocess(
  withoutMethods,
  z.strictObject({
    ...flowBasics,
    agents: z.array(memberSchema).optional(),
    body: callback<FlowDefinition["body"]>(),
    load: callback<FlowDefinition["load"]>().optional(),
  }),
);

export const definitionSchema: z.ZodType<Definition> = z.union(
  [z.custom<unknown>(isFlow).pipe(flowSchema), agentSchema],
  {
    error: "give an agent, or its options.",
  },
);
