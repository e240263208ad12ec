import { encodedLength, estimateMessages, type ResourceUsage, type RunError, type TaskError } from "@agent/contracts";
import { type Command, failing, record } from "../../core/command.ts";
import type { CoreEvents, NewEvent } from "../../core/events.ts";
import type { Run, SessionState } from "../../core/state.ts";
import { requestTokens } from "../budget/budget.ts";
import type { ModelFailure } from "../retries/retries.ts";
import { type Piece, piecesOf } from "./pieces.ts";
import { type RefusalEvent, type RefusalEvents, type RefusalState, searchOf } from "./refusals.ts";
import { endsIfAccepted, groupsOf, narrowed, placesLeftOut, type Search, type SearchPlan, widened } from "./search.ts";

// What the result of a model call means for a search: whether one begins, goes on or ends.

type Events = NewEvent<CoreEvents & RefusalEvents>[];

/** The codes that say that a request was refused for something in it. */
export const refusalCodes = /^(request_refused|content_filtered|unsupported_input|invalid_request)$/;

/** The codes that the history cannot have caused. What the application's own guards block is not Belay's to work around. */
const unrelatedCodes =
  /^(auth_failed|missing_key|invalid_config|quota_exceeded|rate_limited|timeout|cancelled|blocked|guard_failed|model_unavailable)$/;

const advice =
  "If something in the conversation is the cause, send another input: the session goes on without what is refused. If not, mend the cause and resume.";

/** Below this many tokens, the text of a history is too short to be what overflows any model. */
const shortText = 2_000;

/**
 * The events for a failed attempt. `usual` are those that retries or compaction would make of it, and are kept unless
 * the request is to be tried with less in it.
 */
export function afterRefusal(
  state: RefusalState,
  run: Run,
  failure: ModelFailure,
  usual: NewEvent[],
  now: number,
): Events {
  const { error, unsent } = failure;
  const isRetried = usual.some(
    (event) => event.type === "model.failed" && event.retryAt !== undefined && !event.learnt,
  );
  if (run.kind.type !== "agent" || unsent || unrelatedCodes.test(error.code)) return usual;

  const search = nextSearch(state, run, error);
  if (isRetried && !search?.skipsRetries) return usual;
  if (search) return [{ ...failure, retryAt: now }, reducing(run, search)];
  if (searchOf(run)?.isLastResort) return [failure, ...failing(run, error)];
  if (run.parent || !refusalCodes.test(error.code)) return usual;
  return usual.map((event) => withRemark(event, advice));
}

/** Has a command that stops the run at a limit say so if the run was searching, since that is what used its budget. */
export function withSearchNamed(run: Run, command: Command): Command {
  const search = searchOf(run);
  if (!search || command.kind !== "record") return command;
  const remark = `It was looking for an attachment or text in the conversation that the model refuses, and the session's next run goes on from there. The model's error was: ${search.error.message}`;
  return { ...command, ...record(...command.events.map((event) => withRemark(event, remark))) };
}

function withRemark(event: NewEvent, remark: string): NewEvent {
  if (event.type !== "run.stopping" || event.ending.status !== "failed") return event;
  const { code, message } = event.ending.error;
  return { ...event, ending: { status: "failed", error: { code, message: `${message} ${remark}` } } };
}

/** The events for a probe that the model has answered. The reply is dropped, and only what it used is recorded. */
export function afterProbe(run: Run, search: Search, usage: ResourceUsage, now: number): Events {
  const message = "The model took a request with parts left out. Its reply is not used, since fewer may do.";
  const error = { class: "correctable", code: "reply_discarded", message } as const;
  const dropped: ModelFailure = { type: "model.failed", run: run.id, error, usage };
  if (search.trying === "ownAttachments") return [dropped, ...failing(run, search.error)];
  return [{ ...dropped, retryAt: now }, reducing(run, narrowed(search, "accepted"))];
}

/** The event that makes final what the run's search left out of the request that was just answered, if it ends there. */
export function afterAcceptance(state: SessionState, run: Run): RefusalEvent[] {
  const search = searchOf(run);
  const places = new Set(search && placesLeftOut(search).map(String));
  if (!search || !endsIfAccepted(search) || places.size === 0) return [];
  const pieces = piecesOf(state.conversation).filter(({ place }) => places.has(String(place)));
  return [omitting(run, search.error.code, pieces)];
}

export function reducing({ id }: Run, search: Search): RefusalEvent {
  return { type: "request.reduced", run: id, search };
}

export function omitting({ id }: Run, code: string, pieces: readonly Piece[]): RefusalEvent {
  const places = pieces.map(({ place }) => place);
  return { type: "context.omitted", run: id, code, places, pieces: pieces.map(({ description }) => description) };
}

/** The attempt to make after this error. Undefined if leaving something out cannot help. */
function nextSearch(state: RefusalState, run: Run, error: TaskError): Search | undefined {
  const search = searchOf(run);
  const last = state.lastFailure?.error.code ?? "";
  const isRepeat = error.code === last || (refusalCodes.test(error.code) && refusalCodes.test(last));
  if (!search) {
    const plan = planFor(state, run, error, isRepeat);
    return plan && widened(state, run, plan);
  }
  const isSame = error.code === search.error.code;
  if (!isSame && !isRepeat && !refusalCodes.test(error.code) && error.code !== "context_overflow") return undefined;
  if (!search.trying) return search.restores > 0 ? narrowed(search, "refused") : undefined;
  // A search for what is too large tries only some groups, and the smaller request may be refused for another reason.
  const plan = !isSame && search.error.code === "context_overflow" ? planFor(state, run, error, true) : search;
  return plan && widened(state, run, plan, search.suspects);
}

/** `isRepeat` means that the last run failed in the same way. */
export function planFor(state: RefusalState, run: Run, cause: RunError, isRepeat: boolean): SearchPlan | undefined {
  if (unrelatedCodes.test(cause.code)) return undefined;
  const error: RunError = { code: cause.code, message: cause.message };
  if (error.code === "context_overflow")
    return suggestsAttachment(state, run, cause)
      ? { error, groups: ["newAttachments", "attachments", "ownAttachments"] }
      : undefined;
  const likeliest = error.code === "content_filtered" ? [] : (["newAttachments", "attachments"] as const);
  const groups = [...likeliest, "unanswered", "everything"] as const;
  // Servers also answer a bad attachment with a 404, a 500 or a closed connection. That is believed only the second time.
  const skipsRetries = state.lastFailure?.hadNoRoom || undefined;
  if (!refusalCodes.test(error.code)) return isRepeat ? { error, groups, isDoubtful: true, skipsRetries } : undefined;
  if (isRepeat) return { error, groups };
  // At first only attachments are suspected. Any other refusal fails the run, so that the application hears of a wrong
  // setting at once, and so that no run works its way round the filter that has just stopped it.
  const hasSuspects = likeliest.length > 0 && groupsOf(state, run).attachments.length > 0;
  return hasSuspects ? { error, groups: ["nothing", ...likeliest] } : undefined;
}

/**
 * Whether an overflow may be about an attachment's size, which compaction cannot estimate, and not about the length of
 * the history. Compacting for it would lose good turns, and teach the session far too small a window.
 */
function suggestsAttachment(
  state: SessionState,
  run: Run,
  { contextWindow }: RunError & { contextWindow?: number },
): boolean {
  const attachments = groupsOf(state, run).ownAttachments.map(({ content }) => content);
  const textTokens = requestTokens(state, run) - estimateMessages([{ role: "user", content: attachments }]);
  if (contextWindow !== undefined) return textTokens < contextWindow / 2;
  const bytes = attachments.reduce((sum, one) => sum + (one.type === "text" ? 0 : (encodedLength(one) ?? Infinity)), 0);
  return textTokens < Math.max(shortText, bytes / 4);
}
