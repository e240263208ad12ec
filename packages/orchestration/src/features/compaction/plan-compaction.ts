import {
  BelayError,
  type Compaction,
  type ContextView,
  estimateMessages,
  type ModelRequest,
  messageOf,
} from "@agent/contracts";
import type { Manifest, ModelPlan } from "../../core/agent-plan.ts";
import { expected, type SessionState } from "../../core/state.ts";
import { reservation } from "../budget/budget.ts";
import { affordsBoth } from "../budget/limits.ts";
import { requestTokens } from "../budget/request-size.ts";
import { modelIndex, modelInUse } from "../retries/retries.ts";
import { sizeOfWrites } from "./carried.ts";
import { compact } from "./compact.ts";
import { type CompactionRun, type Cut, compactedIn, summarizerOf } from "./compaction.ts";
import { chooseCut } from "./cut.ts";
import { type Layout, layoutOf } from "./layout.ts";
import { summaryRequest } from "./summary-request.ts";
import { roomFor } from "./window.ts";

/** With `request`, a model is to write the summary first. */
export type PlannedCompaction =
  | { cut: Cut; method: "rules" | "none" }
  | { cut: Cut; method: "model"; model: ModelPlan; request: ModelRequest; tokens: number };

/** The compaction that must come before the run's next request, if any. Throws if the run cannot go on. */
export function planCompaction(
  state: SessionState,
  run: CompactionRun,
  manifest: Manifest,
  stated: ReadonlyMap<string, number>,
): PlannedCompaction | undefined {
  const { overflow } = run;
  if (!overflow && run.compactedAt === run.steps + 1) return undefined;
  const model = expected(manifest.choice.models[modelIndex(run)], "a model");
  const room = roomFor(model, state, manifest, stated);
  const tokens = requestTokens(state, run);
  let known: Layout | undefined;
  const layout = (): Layout => {
    known ??= layoutOf(state, run, tokens);
    return known;
  };
  const wanted = askPolicy(manifest, {
    tokens,
    compactAtTokens: room.compactAt,
    pressure: overflow ? "overflow" : room.isKnown && tokens > room.window * 0.9 ? "near" : "none",
    compactions: compactedIn(state.conversation).count,
    get steps() {
      return layout().steps;
    },
  });

  const { promptTokens } = manifest.config;
  const cut =
    wanted &&
    chooseCut(layout(), {
      ...wanted,
      isOverflow: overflow !== undefined,
      tokens,
      promptTokens,
      writesSize: sizeOfWrites(state.conversation.writes),
      room,
    });
  const method = wanted?.summarize === "none" ? "none" : "rules";
  const after = cut ? compact(state, run, cut, { method }, () => "a_000000000000").tokensAfter : tokens;
  // A cut must free some room. That is also what ends a series of overflows.
  if (!cut || after > tokens * 0.98) {
    if (overflow) throw new BelayError(overflow.code, overflow.message);
    return undefined;
  }
  // With so little room, the next compaction is a step away, and a summary at every step would double the calls.
  const isCramped = room.isKnown && after > room.window * 0.8;
  if (wanted.summarize !== "model" || isCramped) return { cut, method };

  const summarizer = manifest.agent.summarizer ?? model;
  const window =
    Math.min(roomFor(summarizer, state, manifest, stated).window, room.compactAt * 2) / Math.max(1, layout().scale);
  const request = summaryRequest(state, run, cut, layout().messages, window);
  const size = estimateMessages(request.messages);
  const summary = reservation(size + cut.summaryTokens, summarizerOf(run)?.price);
  const isAffordable = affordsBoth(state, run, summary, reservation(after + cut.summaryTokens, modelInUse(run)?.price));
  return isAffordable ? { cut, method: "model", model: summarizer, request, tokens: size } : { cut, method };
}

function askPolicy({ agent }: Manifest, view: ContextView): Compaction | undefined {
  try {
    const wanted = agent.context.policy.plan(view) ?? undefined;
    const isValid = !wanted || (wanted.keepSteps >= 0 && /^(model|rules|none)$/.test(wanted.summarize));
    if (isValid) return wanted && { ...wanted, keepSteps: Math.floor(wanted.keepSteps) };
    throw new Error("it must return { keepSteps, summarize } or nothing, and cannot be async");
  } catch (cause) {
    throw new BelayError(
      "context_policy_failed",
      `The context policy of agent "${agent.name}" failed: ${messageOf(cause)}. Fix it, then resume.`,
    );
  }
}
