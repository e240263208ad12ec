import type { TokenUsage } from "./model.ts";

/** `transient`: try again later. `correctable`: tell the model. `fatal`: fail the run. */
export type ErrorClass = "transient" | "correctable" | "fatal";

export type TaskError = {
  class: ErrorClass;
  code: string;
  message: string;
  /** How long the other side asked us to wait. */
  retryAfterMs?: number;
  /** For `context_overflow`: the most tokens that the model takes, if it said. */
  contextWindow?: number;
  /** The tool is known to have changed nothing. A write that fails without this may have happened. */
  noEffect?: boolean;
  /** The tool has timed out but not ended. The executor will call `onLate` when it does. */
  stillRunning?: boolean;
};

export type BelayErrorOptions = {
  /** Default: `fatal`. */
  class?: ErrorClass;
  retryAfterMs?: number;
  contextWindow?: number;
  /** What a failed model call had used before it failed. */
  usage?: TokenUsage;
  cause?: unknown;
};

// Markers rather than instanceof: a config file may load a second copy of this module.
const belayMarker = Symbol.for("belay.error");
const toolMarker = Symbol.for("belay.tool-error");

/**
 * An expected failure. Its `code` is stable, and its `message` names the cause and the next step.
 * Throw one from your own model or store to say how the failure is to be handled.
 *
 * @example
 * ```ts
 * import { BelayError } from "belay-agent";
 *
 * throw new BelayError("rate_limited", "The gateway is busy.", { class: "transient", retryAfterMs: 2_000 });
 * ```
 */
export class BelayError extends Error {
  override name = "BelayError";
  readonly code: string;
  readonly class: ErrorClass;
  declare readonly retryAfterMs?: number;
  declare readonly contextWindow?: number;
  declare readonly usage?: TokenUsage;

  constructor(code: string, message: string, options: BelayErrorOptions = {}) {
    super(message, options.cause === undefined ? undefined : { cause: options.cause });
    this.code = code;
    this.class = options.class ?? "fatal";
    if (options.retryAfterMs !== undefined) this.retryAfterMs = options.retryAfterMs;
    if (options.contextWindow !== undefined) this.contextWindow = options.contextWindow;
    if (options.usage !== undefined) this.usage = options.usage;
    Object.defineProperty(this, belayMarker, { value: true });
  }
}

export type ToolErrorOptions = { code?: string; class?: ErrorClass; retryAfterMs?: number; cause?: unknown };

/** Thrown by a tool to say that it changed nothing. The model reads the message, unless `class` says otherwise. */
export class ToolError extends BelayError {
  override name = "ToolError";

  constructor(message: string, options: ToolErrorOptions = {}) {
    super(options.code ?? "tool_error", message, { ...options, class: options.class ?? "correctable" });
    Object.defineProperty(this, toolMarker, { value: true });
  }
}

export function isBelayError(error: unknown): error is BelayError {
  return typeof error === "object" && error !== null && belayMarker in error;
}

export function isToolError(error: unknown): error is ToolError {
  return typeof error === "object" && error !== null && toolMarker in error;
}

/** Readable text for anything that can be thrown. Never throws. */
export function messageOf(error: unknown): string {
  if (typeof error !== "object" || error === null) return String(error);
  try {
    if ("message" in error && typeof error.message === "string" && error.message !== "") return error.message;
    return error instanceof Error ? error.name : JSON.stringify(error);
  } catch {
    return "an error that cannot be shown";
  }
}

/** The record that carries an error between layers. */
export function toTaskError(error: BelayError): TaskError {
  const { code, message, retryAfterMs, contextWindow } = error;
  return {
    class: error.class,
    code,
    message,
    ...(retryAfterMs === undefined ? {} : { retryAfterMs }),
    ...(contextWindow && { contextWindow }),
  };
}

/** For a list's `after` that names nothing. An empty page would look like the end of the list. */
export function noSuchPage(kind: string, after: string): BelayError {
  return new BelayError(
    "invalid_input",
    `There is no ${kind} "${after}" to list after. Give one that has not been removed, or start from the top.`,
  );
}
