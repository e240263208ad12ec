import { type AssistantPart, type ReplyProblem, textOf } from "@agent/contracts";
import { readyToSend } from "./conversation.ts";
import type { EventOf, ModelEvents } from "./events.ts";
import type { Feature, PublicBody } from "./feature.ts";
import { type Run, withRun } from "./state.ts";
import { publicRetry } from "./time.ts";

// The life of one attempt at a model request. What a reply leads to depends on the kind of run.

export const modelCalls: Feature<ModelEvents> = {
  events: {
    "model.started": {
      required: ["step", "attempt", "model"],
      countsTime: true,
      // After this event, the history is exactly what the model is sent.
      apply: (state, run) =>
        withRun(readyToSend(state, run), run, {
          phase: "thinking",
          model: { started: run.model.started + 1, failed: run.model.failed, running: true },
        }),
      toPublic: ({ type, step, attempt, model }) => ({ type, data: { step, attempt, model } }),
    },
    "model.replied": {
      required: ["step", "content", "finish", "usage"],
      countsTime: true,
      apply: (state, run) =>
        withRun(state, run, { steps: run.steps + 1, recoveries: 0, model: { started: 0, failed: 0, running: false } }),
      toPublic: publicReply,
    },
    "model.failed": {
      required: ["error", "usage"],
      countsTime: true,
      apply: (state, run) => withRun(state, run, modelStopped(run)),
      toPublic: ({ type, error, usage, retryAt, fallback, text }) => ({
        type,
        data: { error, usage, ...publicRetry(retryAt), ...(fallback && { fallback }), ...(text && { text }) },
      }),
    },
    "text.retracted": { required: [], toPublic: ({ type }) => ({ type, data: {} }) },
  },
};

/** The change to a run whose model call has ended without a reply. */
export function modelStopped({ model: { started, failed } }: Run): Partial<Run> {
  return { model: { started, failed, running: false } };
}

export function reasoningOf(content: readonly AssistantPart[]): string {
  return content.map((part) => (part.type === "reasoning" ? part.text : "")).join("");
}

/** A problem that middleware found with a reply, and not the parser. `by` names each middleware that did. */
export type Correction = ReplyProblem & { by: string[] };

export function isCorrection(problem: ReplyProblem | undefined): problem is Correction {
  return problem !== undefined && "by" in problem;
}

function publicReply({ step, content, finish, problem, modelVersion, usage }: EventOf<"model.replied">): PublicBody {
  const calls = content
    .filter((part) => part.type === "call")
    .map((call) => ({ callId: call.id, tool: call.name, arguments: call.arguments }));
  // Every client shows this event's words to the user, so those that middleware has refused are left out.
  const shown = isCorrection(problem) ? [] : content;
  const said = { text: textOf(shown), reasoning: reasoningOf(shown) };
  return {
    type: "model.finished",
    data: { step, ...said, calls, finish, problem: problem?.message, modelVersion, usage },
  };
}
