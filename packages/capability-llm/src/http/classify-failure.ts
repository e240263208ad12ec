import { BelayError, cannotTakeTools, type ErrorClass, isRecord, parseJson } from "@agent/contracts";
import { retryAfterMs } from "@agent/infra";
import type { HttpFailure } from "./post.ts";
import { waitInField, waitInWords } from "./stated-wait.ts";

/** What an error needs to know of its model, to name it and to give advice. */
export type Origin = {
  label: string;
  keyVariable?: string;
  /** The environment variable that gave the server's address, if one did. */
  addressVariable?: string;
  /** The model is asked in the Responses protocol at an address of the user's, and many gateways lack that protocol. */
  mayLackResponses?: boolean;
};

/** The codes, messages and hints found in an error body, however deeply gateways have wrapped them. */
type Report = { codes: string[]; messages: string[]; status?: number; waitMs?: number };

const quotaCodes =
  /insufficient_(quota|balance|credits)|credit_balance|(spend|usage)_limit|billing_(error|hard)|arrearage|exceeded_current_quota|^budget_exceeded|^1113$/;
const quotaWords =
  /credit balance is too low|insufficient (balance|credits?)|requires more credits|reached your specified (\w+ )?API usage limits|key limit exceeded|余额不足/i;
const overflowCodes = /context_length_exceeded|exceed_context_size|context_window_exceeded|request_too_large/;
const overflowWords =
  /context (length|window|size)|maximum (prompt|model) length|token count .{0,20}exceeds|too many (input )?tokens|prompt (is )?too long|prompt exceeds|input (token count|length)|input is too long|exceeded model token limit|reduce the length of the messages/i;
const staleReasoning =
  /invalid_encrypted_content|bound to a different conversation|invalid .?signature.? in .?thinking|thinking.? blocks.*cannot be modified|thought.?signature|item with id .rs_|of type .reasoning. was provided|required .reasoning. item/i;
const badCall =
  /tool_use_failed|malformed_function_call|unexpected_tool_call|too_many_tool_calls|schema_enforcement_failed|json_validate_failed/;
const noTools =
  /does not support tools|tools? (use |calling )?(is|are) not supported|support tool use|enable-auto-tool-choice|requires --jinja/i;
const throttled = /rate_?limit|throttl|slow_down|resource_exhausted/;
const outage = /overloaded|server_error|^api_error|timeout|unavailable|insufficient_system_resource|capacity/;

/**
 * Classifies an HTTP error, or with status 200 an error inside a stream. Vendor codes come first, because neither
 * status nor wording can be trusted alone: a 429 can mean throttling, no credit or too large a request.
 */
export function classifyFailure(failure: HttpFailure, origin: Origin): BelayError {
  const { label, keyVariable, addressVariable } = origin;
  const report: Report = { codes: [String(failure.headers["x-amzn-errortype"] ?? "").toLowerCase()], messages: [] };
  collect(failure.body, report, 0);
  const status = failure.status === 200 ? report.status : failure.status;
  const words = report.messages.join(" ");
  const waitMs = headerWait(failure) ?? report.waitMs ?? waitInWords(words);
  const coded = (pattern: RegExp): boolean => report.codes.some((code) => pattern.test(code));

  const error = (kind: ErrorClass, code: string, what: string, next: string): BelayError => {
    const detail = [status, excerpt(report.messages.at(-1))].filter(Boolean).join(": ");
    const message = `Model "${label}" ${what}${detail === "" ? "" : ` (${detail})`}. ${next}`;
    const retryAfterMs = kind === "transient" ? waitMs : undefined;
    const contextWindow = code === "context_overflow" ? statedWindow(words) : undefined;
    return new BelayError(code, message, { class: kind, retryAfterMs, contextWindow });
  };
  const fatal = (code: string, what: string, next: string): BelayError => error("fatal", code, what, next);
  const overflow = (): BelayError =>
    error("correctable", "context_overflow", "cannot take this much", "Shorten the input, or use a larger model.");

  // DashScope reports its limit on tokens per minute with the code that other vendors use for an empty account.
  const isRateLimit = /^Allocated quota exceeded/.test(words);
  if (status === 402 || (coded(quotaCodes) && !isRateLimit) || coded(/perday/) || quotaWords.test(words)) {
    return fatal("quota_exceeded", "has no credit or quota left", "Add credit, or wait for the quota to renew.");
  }
  if (coded(overflowCodes) || status === 413 || /request too large/i.test(words)) return overflow();
  if (status === 429 || coded(throttled) || (waitMs !== undefined && /rate.?limit/i.test(words))) {
    return error("transient", "rate_limited", "is rate limited", "Wait, or lower concurrency.models.");
  }
  if (overflowWords.test(words) && !coded(/overloaded|unavailable|timeout/)) return overflow();
  if (coded(staleReasoning) || staleReasoning.test(words)) {
    return error("correctable", "stale_reasoning", "refused its own earlier reasoning", "Start a new session.");
  }
  if (coded(badCall) || /(failed to parse|error parsing) tool call/i.test(words)) {
    // This message is sent to the model as a correction, so it speaks to the model.
    const message =
      "The server could not read your reply, so nothing ran. Send it again, with valid JSON that fits the schema.";
    return new BelayError("unparseable_call", message, { class: "correctable" });
  }
  if (coded(/^content_filter$|content_policy_violation|data_inspection_failed/)) {
    return fatal("content_filtered", "was stopped by the vendor's filter", "Reword the input.");
  }
  if (noTools.test(words)) {
    return fatal("request_refused", cannotTakeTools, 'Give it parser: "react", or turn on tools in its server.');
  }
  if (status === 401 || coded(/invalid_api_key|api_key_invalid|authentication/) || /valid api key/i.test(words)) {
    return fatal("auth_failed", "refused the key", `Set ${keyVariable ?? "its apiKey"} to a valid key.`);
  }
  const advice = failure.headers["x-should-retry"];
  const retryable =
    status === undefined ? !coded(/invalid|permission|not_found/) : status >= 500 || status === 408 || status === 409;
  if (advice === "true" || (advice !== "false" && (retryable || coded(outage)))) {
    return error("transient", "model_error", "failed", "Try again later.");
  }
  // The server has said not to retry. The code is still `model_error`, so that a fallback model may be tried.
  if ((status ?? 0) >= 500 || coded(outage)) return fatal("model_error", "failed", "Try again later.");
  const { location } = failure.headers;
  if (location)
    return fatal(
      "model_not_found",
      `has moved to ${location.split("?")[0]}`,
      `Change ${addressVariable ?? "its baseUrl"}.`,
    );
  if (status === 404 || status === 405 || coded(/not_found/) || (status !== undefined && status < 400)) {
    const address = addressVariable
      ? `the address in ${addressVariable}`
      : "that baseUrl ends in its version, as in /v1";
    const protocol = origin.mayLackResponses ? ' If the server has only Chat Completions, set protocol: "chat".' : "";
    return fatal("model_not_found", "was not found", `Check its id, and ${address}.${protocol}`);
  }
  return fatal("request_refused", "refused the request", "Check its settings, its tools and the key's rights.");
}

const windowPhrases = [
  /(?:maximum (?:context|prompt|model) length (?:is|of)|context (?:size|window|length) (?:is |of )?(?:only )?\(?|tokens allowed \(?|\bLimit(?::| of)?|should be \[1,) ?(\d[\d,]*)/i,
  /> (\d[\d,]*)|(\d[\d,]*) maximum context length/,
];

/**
 * The context window that an overflow message states. A limit on tokens per minute counts as one too, because no larger
 * request could ever pass.
 */
function statedWindow(words: string): number | undefined {
  const found = windowPhrases.map((phrase) => phrase.exec(words)).find(Boolean);
  const tokens = Number((found?.[1] ?? found?.[2])?.replaceAll(",", ""));
  return tokens >= 256 && !/bytes/i.test(words) ? tokens : undefined;
}

/** Adds what an error body says to `report`, and looks into nested JSON, also inside strings. */
function collect(value: unknown, report: Report, depth: number): void {
  if (depth > 12) return;
  if (typeof value === "string") {
    // Gateways put words of their own before the vendor's JSON.
    const start = value.search(/^\s*\[|\{/);
    const inner = start === -1 ? undefined : parseJson(value.slice(start));
    if (inner !== undefined && start > 0) report.messages.push(value.slice(0, start));
    if (inner === undefined) report.messages.push(value);
    else collect(inner, report, depth + 1);
  } else if (Array.isArray(value)) {
    for (const item of value) collect(item, report, depth + 1);
  } else if (isRecord(value)) {
    for (const [key, item] of Object.entries(value)) {
      report.waitMs ??= waitInField(key, item);
      if (/^(code|type|status|error_code|error_type|reason|quotaId)$/.test(key) && typeof item !== "object") {
        if (/^[45]\d\d$/.test(String(item))) report.status ??= Number(item);
        else report.codes.push(String(item).toLowerCase());
      } else if (
        (typeof item === "object" && !/^(input|body|request)$/.test(key)) ||
        /^(message|msg|error|detail|raw)$/.test(key)
      )
        collect(item, report, depth + 1);
    }
  }
}

function headerWait({ headers }: HttpFailure): number | undefined {
  return waitInField("retry-after-ms", headers["retry-after-ms"]) ?? retryAfterMs(headers);
}

/**
 * An error message as one line. A long one is cut between words: if it echoes a credential, half of that would not be
 * recognised and redacted.
 */
function excerpt(message = ""): string {
  const text = (/<title>([^<]*)/i.exec(message)?.[1] ?? message).replace(/\s+/g, " ").trim();
  return text.length <= 400 ? text.replace(/\.$/, "") : `${text.slice(0, text.lastIndexOf(" ", 400) + 1)}…`;
}
