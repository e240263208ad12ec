import { hash, randomBytes } from "node:crypto";
import { BelayError, canonicalJson, isBelayError, type Json, messageOf, type Outcome } from "@agent/contracts";
import { aboutStoredRun } from "@agent/interface/host";
import type { Access, Run } from "../../access/access.ts";
import { afterStoring, isStoreFailure } from "../../errors.ts";
import type { Service } from "../../service.ts";
import { hasActed, mayWrite } from "../actions.ts";
import { type Attempt, type Call, latestAttempt, match, withAttempt } from "./calls.ts";

type Incoming = { service: Service; access: Access; request: Request; body: { stream?: boolean | null } };

/** The run of an attempt's call, and whether an earlier attempt may have started it. */
type Joined = { runId: string; mayHaveRun: boolean };

/** The client for JavaScript states only a timeout that is set on the call itself. Its default is ten minutes. */
const unstatedTimeoutMs = 3_600_000;

/**
 * Whether the client is one that retries by itself, with nothing to mark a retry and no regard for `X-Should-Retry`:
 * the AI SDK's providers, and LangChain's for JavaScript.
 */
export function retriesUnmarked(headers: Headers): boolean {
  return /\b(ai-sdk|langchainjs)\b/.test(headers.get("user-agent") ?? "");
}

/**
 * Keeps a client's own retry from starting a second run. It serves one request, and records what becomes of it in a
 * note that all servers share.
 */
export class RetryGuard {
  readonly #incoming: Incoming;
  readonly #key: string;
  readonly #attempt: Attempt;
  /** This request's call, as it was when this attempt had been added to it. */
  #call: Call | undefined;
  /** The run of the call that this attempt was found to belong to, even if that could not be recorded. */
  #earlierRunId: string | undefined;

  /** Undefined if the request has a key of its own, or its client is not known to retry. */
  static for(incoming: Incoming): RetryGuard | undefined {
    const { headers } = incoming.request;
    if (headers.get("idempotency-key")) return undefined;
    if (retriesUnmarked(headers)) return new RetryGuard(incoming, undefined);
    const count = headers.get("x-stainless-retry-count") ?? "";
    return /^\d{1,6}$/.test(count) ? new RetryGuard(incoming, Number(count)) : undefined;
  }

  private constructor(incoming: Incoming, number: number | undefined) {
    const { access, request, body } = incoming;
    const header = (name: string): string => request.headers.get(name) ?? "";
    const sameness = [access.caller.name, access.caller.scope, header("x-belay-session"), header("user-agent"), body];
    if (access.user) sameness.push(access.user.id);
    const seconds = Number.parseFloat(header("x-stainless-timeout") || header("x-stainless-read-timeout"));
    this.#incoming = incoming;
    this.#key = hash("sha256", canonicalJson(sameness), "base64url");
    this.#attempt = {
      number,
      timeoutMs: seconds >= 0 ? seconds * 1000 : unstatedTimeoutMs,
      arrivedAt: Date.now(),
      newRunId: `r_${randomBytes(12).toString("hex")}`,
    };
  }

  /**
   * Calls `start` with the id of this call's run, which may already exist. Throws `ambiguous_retry` if it cannot be
   * told which call the request belongs to.
   */
  async join(start: (runId: string) => Promise<Run>): Promise<Run> {
    const { runId, mayHaveRun } = await this.#findCall().catch((error) => this.#throwNamingRun(error));
    this.#incoming.access.claim(runId);
    try {
      const run = await start(runId);
      this.leaveOn(this.#incoming.request.signal);
      return run;
    } catch (error) {
      // A store that fails may have stored the run all the same.
      const isRefusal = isBelayError(error) && !isStoreFailure(error) && error.code !== "run_unreachable";
      await this.#endUnanswered(isRefusal && !mayHaveRun ? "refused" : "left");
      return this.#throwNamingRun(error);
    }
  }

  /** Throws the error. If an earlier attempt has stored this call's run, the error says so. */
  async #throwNamingRun(error: unknown): Promise<never> {
    const runId = this.#earlierRunId;
    const found = runId && (await this.#incoming.access.find(runId, "run").catch(() => undefined));
    throw found ? afterStoring(aboutStoredRun(error, found.info), found.run.id) : error;
  }

  /** Records that the client has gone without its answer, once the signal aborts. */
  leaveOn(signal: AbortSignal): void {
    const leave = (): void => void this.#endUnanswered("left");
    if (signal.aborted) leave();
    else signal.addEventListener("abort", leave, { once: true });
  }

  /** Records that a stream's first text is about to be sent. A client that marks no retry makes none after that. */
  async noteText(): Promise<void> {
    const own = this.#call;
    if (!own || this.#attempt.number !== undefined) return;
    this.#call = undefined;
    await this.#tryUpdate((calls) => calls?.filter(({ runId }) => runId !== own.runId));
  }

  /**
   * Records that the outcome is about to be sent. Throws `ambiguous_retry` if another request has been sent it, since
   * the two may be different calls, of which only one has been carried out.
   */
  async answer(outcome: Outcome<Json>): Promise<void> {
    if (this.#hasLeft()) return this.#endUnanswered("left");
    this.#call = undefined;
    let taken: Call | undefined;
    await this.#tryUpdate((calls) => {
      const call = calls?.find((one) => one.runId === outcome.runId);
      // A run that has ended with no write can safely be run again, so its call is forgotten.
      if (!mayWrite(outcome)) return call ? calls?.filter((one) => one !== call) : calls;
      taken = call?.state === "answered" && call.attempts.length > 1 ? call : undefined;
      return calls?.map((one) => (one === call ? { ...one, state: "answered", at: Date.now() } : one));
    });
    if (taken) throw ambiguous([taken]);
  }

  /**
   * Records that the rate limit turned this request away, so that its retry is not taken for another call's. With no
   * other call there is nothing to mistake it for, and the store is spared a write.
   */
  async noteRateLimited(): Promise<void> {
    await this.#tryUpdate((calls) => {
      if (!calls?.length || this.#attempt.number === undefined) return calls;
      const found = match(calls, this.#attempt, false);
      if ("rivals" in found || (found.call && found.call.state !== "refused")) return calls;
      return withAttempt(calls, found.call, this.#attempt, "refused");
    });
  }

  /**
   * Adds this attempt to its call. While it could belong to several, the oldest of them is forgotten if its run is
   * harmless, so that the attempt comes to join the newest or to begin a call of its own.
   */
  async #findCall(): Promise<Joined> {
    for (;;) {
      const found = await this.#addAttempt();
      if (!("rivals" in found)) return found;
      const oldest = found.rivals.find(({ state }) => state !== "refused");
      // The client may leave while a rival's run is waited for, and nothing may be started for it after that.
      if (!oldest || !(await this.#isHarmless(oldest)) || this.#hasLeft()) throw ambiguous(found.rivals);
      await this.#update((calls) => calls?.filter(({ runId, isMerged }) => runId !== oldest.runId || isMerged));
    }
  }

  /** Changes nothing if the attempt could belong to several calls. */
  async #addAttempt(): Promise<Joined | { rivals: Call[] }> {
    let result: Joined | { rivals: Call[] } = { rivals: [] };
    await this.#update((calls = []) => {
      const found = match(calls, this.#attempt, this.#incoming.request.signal.aborted);
      this.#earlierRunId = "call" in found ? found.call?.runId : undefined;
      if ("rivals" in found) {
        [result, this.#call] = [found, undefined];
        return calls;
      }
      const runId = found.call?.runId ?? this.#attempt.newRunId;
      result = { runId, mayHaveRun: found.call !== undefined && found.call.state !== "refused" };
      const next = withAttempt(calls, found.call, this.#attempt, "waiting");
      this.#call = next.findLast((call) => call.runId === runId);
      return next;
    });
    return result;
  }

  /** Whether a call's run ends with no write. It waits for a run that is still going and has not acted so far. */
  async #isHarmless({ runId, isMerged }: Call): Promise<boolean> {
    const found = isMerged ? undefined : await this.#incoming.access.find(runId, "run");
    return found !== undefined && !hasActed(found.info) && !mayWrite(await found.run.outcome());
  }

  /** A proxy can keep a connection open after its client has timed out. The timeout is given in whole seconds. */
  #hasLeft(): boolean {
    const { request, body } = this.#incoming;
    const { arrivedAt, timeoutMs } = this.#attempt;
    return request.signal.aborted || (!body.stream && Date.now() - arrivedAt > timeoutMs + 1000);
  }

  /** Sets the call's state, unless it has been answered or a later attempt has taken it over. */
  async #endUnanswered(state: "left" | "refused"): Promise<void> {
    const own = this.#call;
    if (!own) return;
    this.#call = undefined;
    const isOwn = (call: Call): boolean =>
      call.runId === own.runId && call.state === "waiting" && latestAttempt(call) === latestAttempt(own);
    await this.#tryUpdate((calls) => calls?.map((call) => (isOwn(call) ? { ...call, state, at: Date.now() } : call)));
  }

  #update(change: (calls: Call[] | undefined) => Call[] | undefined): Promise<void> {
    return this.#incoming.service.hosted.updateNote(this.#key, change);
  }

  /** If the change cannot be stored, the call stays as a server that died would leave it, and its retry still joins. */
  async #tryUpdate(change: (calls: Call[] | undefined) => Call[] | undefined): Promise<void> {
    await this.#update(change).catch((thrown) => {
      const { logger, secrets } = this.#incoming.service.hosted;
      const fields = { layer: "interface", component: "server", error: secrets.scrub(messageOf(thrown)) } as const;
      logger?.warn(fields, "what became of a request could not be stored");
    });
  }
}

function ambiguous(rivals: readonly Call[]): BelayError {
  const runs = rivals.filter(({ state }) => state !== "refused").map(({ runId }) => runId);
  return new BelayError(
    "ambiguous_retry",
    `This request may be a retry of a call that has already run (${runs.slice(-3).join(", ")}), or a separate call with the same body. It started nothing. See GET /v1/runs/:id for what ran, and make the call again if you still need it. Give each call its own Idempotency-Key header to avoid this.`,
  );
}
