import { identifier, textual } from "@agent/contracts/options";
import * as z from "zod";

/** The fields of an `InterruptFilter`, for a list's options and a route's query. */
export const interruptFilter = {
  kind: z.enum(["approval", "unknown-outcome", "question"]).optional(),
  tool: identifier.optional(),
  agent: identifier.optional(),
  text: textual(z.string().max(1_000, "this must be at most 1000 characters.")).optional(),
};

/** The fields of an `AnswerFilter`. */
export const answerFilter = {
  ...interruptFilter,
  answer: z.enum(["approve", "deny", "happened", "not-happened", "reply"]).optional(),
  by: textual(z.string().min(1)).optional(),
};
