import {
  BelayError,
  type Compaction,
  type ContextView,
  estimateMessages,
  type ModelRequest,
  messageOf,
} from "@agent/contracts";
import { sizeOfWrites } from "../context/carried.ts";
import { compact } from "../context/compact.ts";
import { chooseCut } from "../context/cut.ts";
import { type Layout, layoutOf } from "../context/layout.ts";
import { summaryRequest } from "../context/side-requests.ts";
import { type Room, roomOf, windowKey } from "../context/window.ts";
import type { Cut } from "../journal/events.ts";
import type { Manifest, ModelPlan } from "../journal/manifest.ts";
import { affordsSummary } from "../machine/budget.ts";
import { requestTokens } from "../machine/size.ts";
import { expected, type Run, type SessionState } from "../machine/state.ts";

/** With `request`, a model is to write the summary first. */
export type PlannedCompaction =
  | { cut: Cut; method: "rules" | "none" }
  | { cut: Cut; method: "model"; model: ModelPlan; request: ModelRequest; tokens: number };

/** `stated` holds the windows that vendors have stated to this process, in any session. */
export function roomFor(
  model: ModelPlan,
  state: SessionState,
  { agent, settings }: Manifest,
  stated: ReadonlyMap<string, number>,
): Room {
  const key = windowKey(model);
  const limits = { compactAtTokens: agent.context.compactAtTokens, maxOutputTokens: settings.maxOutputTokens };
  return roomOf(model, state.windows[key] ?? stated.get(key), limits);
}

/** The compaction that must come before the run's next request, if any. Throws if the run cannot go on. */
export function planCompaction(
  state: SessionState,
  run: Run,
  manifest: Manifest,
  stated: ReadonlyMap<string, number>,
): PlannedCompaction | undefined {
  const { overflow } = run;
  if (!overflow && run.compactedAt === run.steps + 1) return undefined;
  const model = expected(manifest.lineup.models[run.choice], "a model");
  const room = roomFor(model, state, manifest, stated);
  const tokens = requestTokens(state, run);
  let known: Layout | undefined;
  const layout = (): Layout => {
    known ??= layoutOf(state, run, tokens);
    return known;
  };
  const wanted = ask(manifest, {
    tokens,
    compactAtTokens: room.compactAt,
    pressure: overflow ? "overflow" : room.isKnown && tokens > room.window * 0.9 ? "near" : "none",
    compactions: state.compacted.count,
    get steps() {
      return layout().steps;
    },
  });

  const { promptTokens } = manifest.terms;
  const cut =
    wanted &&
    chooseCut(layout(), {
      ...wanted,
      isOverflow: overflow !== undefined,
      tokens,
      promptTokens,
      writesSize: sizeOfWrites(state.writes),
      room,
    });
  const method = wanted?.summarize === "none" ? "none" : "rules";
  const after = cut ? compact(state, run, cut, { method }, () => "a_000000000000").tokensAfter : tokens;
  // Every overflow must gain something, which is also what ends a series of them.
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
  const isAffordable = affordsSummary(state, run, size + cut.summaryTokens, after + cut.summaryTokens);
  return isAffordable ? { cut, method: "model", model: summarizer, request, tokens: size } : { cut, method };
}

function ask({ agent }: Manifest, view: ContextView): Compaction | undefined {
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
