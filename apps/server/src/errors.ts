import { BelayError, clip, isBelayError, type Logger, messageOf, type Secrets, sliceWhole } from "@agent/contracts";
import { most } from "./intake/limits.ts";

const codesByStatus = {
  400: ["invalid_input", "invalid_json", "too_deep", "wrong_answer", "wrong_format"],
  401: ["unauthorized"],
  403: ["forbidden", "bad_host", "bad_origin"],
  404: ["not_found", "unknown_run", "unknown_agent", "unknown_interrupt", "unknown_session", "unknown_step"],
  409: [
    "conflict",
    "ambiguous_retry",
    "already_answered",
    "expired",
    "withdrawn",
    "superseded",
    "scope_mismatch",
    "session_busy",
    "read_only",
    "newer_format",
    "journal_damaged",
    "row_damaged",
  ],
  413: ["too_large"],
  429: ["rate_limited", "session_full", "too_many_bodies"],
  503: ["queue_full", "too_many_streams", "closed", "store_busy", "store_full", "store_unreachable"],
};

const statuses = new Map(
  Object.entries(codesByStatus).flatMap(([status, codes]) => codes.map((code) => [code, Number(status)] as const)),
);

/** What a client is told. `retryAfter` is in seconds. */
export type Refusal = { status: number; error: { code: string; message: string }; retryAfter?: number };

/**
 * What to tell a client about an error. An internal error's message can name files and hosts, so it goes only to the
 * log.
 */
export function refusalOf(thrown: unknown, { secrets, logger }: { secrets: Secrets; logger?: Logger }): Refusal {
  const known = isBelayError(thrown) ? thrown : undefined;
  const status = statuses.get(known?.code ?? "") ?? 500;
  const retryAfter = status === 429 || status === 503 ? Math.ceil((known?.retryAfterMs ?? 1000) / 1000) : undefined;
  const cause = shortened(secrets.scrub(messageOf(thrown)));
  if (known && status !== 500 && !known.code.startsWith("store_"))
    return { status, error: { code: known.code, message: cause }, retryAfter };
  if (logger) logger.error({ layer: "interface", component: "server", error: cause }, "a request failed");
  else console.error(`Belay could not answer a request: ${cause}`);
  const message = "The server could not do this. Its log says why.";
  return { status, error: { code: known?.code ?? "internal", message }, retryAfter };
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
