import {
  type AssistantPart,
  estimateMessages,
  type Message,
  type Rates,
  type ResourceUsage,
  type Usage,
} from "@agent/contracts";
import type { PricedModel } from "../../core/events.ts";
import type { Feature } from "../../core/feature.ts";
import { callsOf } from "../../core/lookups.ts";
import { type Conversation, type Run, type SessionState, withConversation, withRun } from "../../core/state.ts";
import { modelInUse } from "../retries/retries.ts";

// What a run has spent. A model call's input is reserved before the call is made, and settled at the vendor's count
// afterwards. So a limit is passed by no more than the output of the calls in flight, and the error in their estimates.

export type Spend = Readonly<{ tokens: number; costUsd: number }>;

export type BudgetRun = Run & {
  /**
   * What counts against the run's limits: its usage, with estimates for calls that are running or were never reported.
   */
  spent?: Spend;
  /** The part of `spent` that stands for the running model call, and that model's price. */
  reserved?: Spend & Omit<PricedModel, "name">;
  /** A model with no price has failed to state its charge, to this run or to a descendant, so `spent` leaves it out. */
  missedCharge?: true;
  /** How much smaller than the conversation the run's request is, because pieces are left out of it. */
  savedTokens?: number;
};

const nothing: Spend = { tokens: 0, costUsd: 0 };

export const budget: Feature = {
  on: {
    "model.started"(state, run: BudgetRun) {
      const measured = measuredNow(state.conversation);
      const tokens = Math.max(0, promptTokensOf(run) + measured.tokens - (run.savedTokens ?? 0));
      return reserve(withConversation<MeasuredConversation>(state, { measured }), run, tokens, modelInUse(run));
    },
    "model.replied"(state, run: BudgetRun, { usage, content }) {
      const next = settle(state, run, usage, content);
      // Only an agent's whole request is the conversation, so only its count says anything about that.
      return run.kind.type === "agent" && !run.savedTokens ? withVendorCount(next, run, usage.inputTokens) : next;
    },
    "model.failed": (state, run, { unsent, usage }) => (unsent ? refund(state, run) : settle(state, run, usage)),
    // What was reserved for a call that was lost in a crash stays spent.
    "run.recovered": (state, run: BudgetRun) => withRun(state, run, { reserved: undefined }),
  },
};

export function spentBy({ spent = nothing }: BudgetRun): Spend {
  return spent;
}

/** The most that a request of this size can cost, which is when all of it is written to the cache. */
export function reservation(tokens: number, price: Rates | undefined): Spend {
  const { inputPerMTok = 0, cacheWritePerMTok = 0, longPrompt } = price ?? {};
  const perMTok =
    longPrompt && tokens > longPrompt.above ? longPrompt.inputPerMTok : Math.max(inputPerMTok, cacheWritePerMTok);
  return { tokens, costUsd: (tokens * perMTok) / 1e6 };
}

/** Counts a model call that is about to be made, and reserves its input. */
export function reserve(
  state: SessionState,
  run: BudgetRun,
  tokens: number,
  model: PricedModel | undefined,
): SessionState {
  const [{ usage }, spent, { costUsd }] = [run, spentBy(run), reservation(tokens, model?.price)];
  return withRun(state, run, {
    usage: { ...usage, modelCalls: usage.modelCalls + 1 },
    spent: { tokens: spent.tokens + tokens, costUsd: spent.costUsd + costUsd },
    reserved: { tokens, costUsd, price: model?.price, statesCost: model?.statesCost },
  });
}

/**
 * Replaces the reservation by what the call used. `reply` is for estimating an output that the vendor did not count.
 */
export function settle(
  state: SessionState,
  run: BudgetRun,
  usage: ResourceUsage,
  reply?: AssistantPart[],
): SessionState {
  const [reserved, spent] = [run.reserved ?? nothing, spentBy(run)];
  const { inputPerMTok = 0, outputPerMTok = 0 } = run.reserved?.price ?? {};
  const wasRefused = !reply && usage.costUsd === 0;
  const inputTokens = usage.inputTokens ?? (wasRefused ? 0 : reserved.tokens);
  const outputTokens = usage.outputTokens ?? (reply ? estimateMessages([{ role: "assistant", content: reply }]) : 0);
  const costUsd = usage.costUsd ?? (inputTokens * inputPerMTok + outputTokens * outputPerMTok) / 1e6;
  const isMissed = reply && usage.costUsd === null && run.reserved?.statesCost && !run.reserved.price;
  return withRun(state, run, {
    ...(isMissed && { missedCharge: true }),
    usage: plusUsage(run.usage, usage),
    spent: {
      tokens: spent.tokens - reserved.tokens + inputTokens + outputTokens,
      costUsd: spent.costUsd - reserved.costUsd + costUsd,
    },
    reserved: undefined,
  });
}

/** Takes back the count and the reservation of a call that was never made. */
export function refund(state: SessionState, run: Run): SessionState {
  const usage = { ...run.usage, modelCalls: run.usage.modelCalls - 1 };
  return settle(state, { ...run, usage }, { durationMs: 0, costUsd: 0 });
}

/** Adds usage for which nothing was reserved. */
export function addUsage(state: SessionState, run: BudgetRun, usage: Partial<ResourceUsage>): SessionState {
  const [{ inputTokens = 0, outputTokens = 0, costUsd }, spent] = [usage, spentBy(run)];
  return withRun(state, run, {
    usage: plusUsage(run.usage, usage),
    spent: { tokens: spent.tokens + inputTokens + outputTokens, costUsd: spent.costUsd + (costUsd ?? 0) },
  });
}

/** The totals of an ancestor once its descendant has gone from `before` to `after`. */
export function plusSpending(ancestor: Run, before: Run, after: BudgetRun): Partial<BudgetRun> {
  const [{ usage }, spent] = [ancestor, spentBy(ancestor)];
  const sum = (name: "modelCalls" | "toolCalls" | "inputTokens" | "outputTokens"): number =>
    usage[name] + after.usage[name] - before.usage[name];
  const isKnown = usage.costUsd !== null && after.usage.costUsd !== null;
  return {
    ...(after.missedCharge && { missedCharge: true }),
    usage: {
      modelCalls: sum("modelCalls"),
      toolCalls: sum("toolCalls"),
      inputTokens: sum("inputTokens"),
      outputTokens: sum("outputTokens"),
      costUsd: isKnown ? (usage.costUsd ?? 0) + ((after.usage.costUsd ?? 0) - (before.usage.costUsd ?? 0)) : null,
    },
    spent: {
      tokens: spent.tokens + spentBy(after).tokens - spentBy(before).tokens,
      costUsd: spent.costUsd + (spentBy(after).costUsd - spentBy(before).costUsd),
    },
  };
}

/** The total cost is null from the first call whose cost is not known. */
export function plusUsage(total: Usage, added: Partial<ResourceUsage>): Usage {
  const { inputTokens = 0, outputTokens = 0, costUsd = null } = added;
  return {
    ...total,
    inputTokens: total.inputTokens + inputTokens,
    outputTokens: total.outputTokens + outputTokens,
    costUsd: total.costUsd === null || costUsd === null ? null : total.costUsd + costUsd,
  };
}

// The size of a conversation is the vendor's last count, plus an estimate for what has been added since.

/**
 * The size of the history's first `length` messages: `tokens` rests on a vendor's count where there is one, `estimate`
 * never.
 */
type Measured = Readonly<{ length: number; tokens: number; estimate: number }>;

export type MeasuredConversation = Conversation & { measured?: Measured };

/** The size of the whole history. */
function measuredNow({ history, measured }: MeasuredConversation): Measured {
  const { length = 0, tokens = 0, estimate = 0 } = measured ?? {};
  const added = estimateMessages(history.shared.slice(length, history.length));
  return { length: history.length, tokens: tokens + added, estimate: estimate + added };
}

/** Replaces the estimate of the request that was just sent by the vendor's count of it. */
function withVendorCount(state: SessionState, run: Run, inputTokens = 0): SessionState {
  const { measured }: MeasuredConversation = state.conversation;
  const prompt = promptTokensOf(run);
  // Some servers count only what was not cached, or what they did not silently drop.
  if (!measured || inputTokens <= 0 || inputTokens * 3 < prompt + measured.estimate) return state;
  return withConversation<MeasuredConversation>(state, { measured: { ...measured, tokens: inputTokens - prompt } });
}

/** An estimate for the run's instructions and tools. */
export function promptTokensOf(run: Run): number {
  return run.config?.promptTokens ?? 0;
}

/** The size of the run's next request. */
export function requestTokens({ conversation }: SessionState, run: BudgetRun): number {
  // Results and notices enter the history only when the request starts.
  const results = callsOf(run).map((call): Message => ({ role: "user", content: call.result?.content ?? [] }));
  const waiting = estimateMessages(results) + estimateMessages(conversation.notices.map(({ message }) => message));
  return Math.max(0, promptTokensOf(run) + measuredNow(conversation).tokens + waiting - (run.savedTokens ?? 0));
}
