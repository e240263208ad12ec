import { BelayError, clip, isBelayError, type Logger, messageOf, type Secrets, sliceWhole } from "@agent/contracts";
import { isOutage } from "@agent/interface/host";
import { most } from "./intake/limits.ts";

const codesByStatus = {
  400: ["invalid_input", "invalid_json", "too_deep", "wrong_answer", "wrong_format", "secret_in_name"],
  401: ["unauthorized"],
  403: ["forbidden", "bad_host", "bad_origin"],
  404: ["not_found", "unknown_run", "unknown_agent", "unknown_interrupt", "unknown_session", "unknown_step"],
  409: [
    "conflict",
    "ambiguous_retry",
    "already_answered",
    "partly_answered",
    "expired",
    "withdrawn",
    "superseded",
    "scope_mismatch",
    "session_busy",
    "erasure_unfinished",
    "read_only",
    "newer_format",
    "journal_damaged",
    "row_damaged",
  ],
  413: ["too_large"],
  429: ["rate_limited", "session_full", "too_many_bodies"],
  501: ["not_supported"],
  503: ["queue_full", "too_many_streams", "closed", "store_busy", "store_full", "store_unreachable", "store_failed"],
  // Unlike 503, this does not say that nothing started.
  504: ["commit_unknown", "run_unreachable"],
};

const statuses = new Map(
  Object.entries(codesByStatus).flatMap(([status, codes]) => codes.map((code) => [code, Number(status)] as const)),
);

/** What a client is told. `runId` is that of a run which is stored, or may be. `retryAfter` is in seconds. */
export type Refusal = { status: number; error: { code: string; message: string; runId?: string }; retryAfter?: number };

/**
 * What to tell a client about an error. An internal error's message can name files and hosts, so it goes only to the
 * log. `shown` gives what this client may see of any other message.
 */
export function refusalOf(
  thrown: unknown,
  { secrets, logger }: { secrets: Secrets; logger?: Logger },
  shown = (_code: string, message: string): string => message,
): Refusal {
  const known = isBelayError(thrown) ? thrown : undefined;
  const status = statuses.get(known?.code ?? "") ?? 500;
  const retryAfter = status === 429 || status === 503 ? Math.ceil((known?.retryAfterMs ?? 1000) / 1000) : undefined;
  const cause = shortened(secrets.scrub(messageOf(thrown)));
  const { code = "internal", runId } = known ?? {};
  const refusal = (message: string): Refusal => ({ status, error: { code, message, runId }, retryAfter });
  if (code === "partly_answered")
    return refusal(`${cause} ${refusalOf(known?.cause, { secrets, logger }, shown).error.message}`);
  if (status !== 500 && !isStoreFailure(thrown)) return refusal(shown(code, cause));
  if (logger) logger.error({ layer: "interface", component: "server", error: cause }, "a request failed");
  else console.error(`Belay could not answer a request: ${cause}`);
  const aboutRun =
    code === "commit_unknown"
      ? ` What was asked may have been stored. Look at run ${runId} before you ask again.`
      : ` Run ${runId} is stored, so do not start it again.`;
  return refusal(`The server could not do this. Its log says why.${runId === undefined ? "" : aboutRun}`);
}

export function isStoreFailure(error: unknown): boolean {
  return isBelayError(error) && (error.code.startsWith("store_") || error.code === "commit_unknown");
}

/**
 * The error for a request whose run is stored. If the server is stopping or has lost its store, the error as it is
 * would give 503, which says that nothing started.
 */
export function afterStoring(error: unknown, runId: string): unknown {
  if (!isOutage(error) && !(isBelayError(error) && error.code === "closed")) return error;
  const message = `Run ${runId} is stored and will be finished, but this server cannot follow it now. Do not start it again. GET /v1/runs/${runId} gives its outcome.`;
  return new BelayError("run_unreachable", message, { runId, cause: error });
}

/** A message that quotes a long value loses its middle, so that both the cause and the next step are kept. */
function shortened(message: string): string {
  if (message.length <= most.errorLength) return message;
  const half = most.errorLength / 2;
  return clip(message, half - 1) + sliceWhole(message, message.length - half, message.length);
}

export function invalid(message: string): BelayError {
  return new BelayError("invalid_input", message);
}
