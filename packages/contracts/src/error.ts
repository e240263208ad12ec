import { clip } from "./clip.ts";
import type { TokenUsage } from "./model.ts";
import { warnOnce } from "./warn-once.ts";

/** `transient`: try again later. `correctable`: tell the model. `fatal`: fail the run. */
export type ErrorClass = "transient" | "correctable" | "fatal";

/** A failure as plain data, which can pass between layers and be stored in the journal. */
export type TaskError = {
  class: ErrorClass;
  code: string;
  message: string;
  /** How long the service asked the caller to wait before trying again. */
  retryAfterMs?: number;
  /** For `context_overflow`: the most tokens that the model takes, if it said. */
  contextWindow?: number;
  /** The tool is known to have changed nothing. A write that fails without this may have happened. */
  noEffect?: boolean;
  /** The tool has timed out but not ended. The executor will call `onLate` when it does. */
  stillRunning?: boolean;
};

export type BelayErrorOptions = {
  /**
   * How the run handles the failure: `transient` is retried, `correctable` is told to the model, and `fatal` fails the
   * run. Default: `fatal`.
   */
  class?: ErrorClass;
  /** For a transient failure: how long to wait before the next attempt, if the other side said. */
  retryAfterMs?: number;
  /** For the code `context_overflow`: the most tokens that the model takes, if it said. */
  contextWindow?: number;
  /** What a failed model call had used before it failed. */
  usage?: TokenUsage;
  /** The error that led to this one. */
  cause?: unknown;
  /**
   * The stored run that the error is about. With the code `commit_unknown`, it may or may not be stored. If starting a
   * run fails without this, nothing has started.
   */
  runId?: string;
  /** That run's session. */
  session?: string;
};

// Errors are recognised by these markers and not by instanceof, because a config file may load a second copy of this
// module.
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
  declare readonly runId?: string;
  declare readonly session?: string;

  constructor(code: string, message: string, options: BelayErrorOptions = {}) {
    super(message, options.cause === undefined ? undefined : { cause: options.cause });
    this.code = code;
    this.class = options.class ?? "fatal";
    if (options.retryAfterMs !== undefined) this.retryAfterMs = options.retryAfterMs;
    if (options.contextWindow !== undefined) this.contextWindow = options.contextWindow;
    if (options.usage !== undefined) this.usage = options.usage;
    if (options.runId !== undefined) this.runId = options.runId;
    if (options.session !== undefined) this.session = options.session;
    Object.defineProperty(this, belayMarker, { value: true });
  }
}

export type ToolErrorOptions = Pick<BelayErrorOptions, "retryAfterMs" | "cause"> & {
  /** A stable name for this kind of failure. Default: `tool_error`. */
  code?: string;
  /** How the run handles the failure. Default: `correctable`, so the model reads the message as the call's result. */
  class?: ErrorClass;
};

/**
 * Thrown by a tool to say that it failed and changed nothing. The model reads the message, unless `class` says
 * otherwise. If a write throws any other error, the model is told that the write may have happened.
 *
 * @example
 * ```ts
 * import { ToolError, tool, z } from "belay-agent";
 *
 * const refund = tool({
 *   name: "refund",
 *   description: "Refunds an order.",
 *   input: z.object({ amount: z.number() }),
 *   execute({ amount }) {
 *     if (amount > 100) throw new ToolError("A refund can be at most 100.");
 *     return "Refunded.";
 *   },
 * });
 * ```
 */
export class ToolError extends BelayError {
  override name = "ToolError";

  constructor(message: string, options: ToolErrorOptions = {}) {
    super(options.code ?? "tool_error", message, { ...options, class: options.class ?? "correctable" });
    Object.defineProperty(this, toolMarker, { value: true });
    for (const [option, value] of Object.entries(options)) warnIfUnusable(option, value);
  }
}

const warn = warnOnce("ToolError ");

/** It warns and does not throw, because any other error would turn a clean failure into an unknown outcome. */
function warnIfUnusable(option: string, value: unknown): void {
  const problem = value === undefined ? undefined : problemWith(option, value);
  if (problem) warn(problem);
}

function problemWith(option: string, value: unknown): string | undefined {
  switch (option) {
    case "code":
    case "cause":
      return undefined;
    case "class":
      return /^(transient|correctable|fatal)$/.test(messageOf(value))
        ? undefined
        : `has no class "${messageOf(value)}". The classes are: transient, correctable, fatal.`;
    case "retryAfterMs":
      return Number.isFinite(value) ? undefined : "needs a number of milliseconds as retryAfterMs.";
    default:
      return `has no option "${option}", and ignores it. The options are: code, class, retryAfterMs, cause.`;
  }
}

// Anything at all can be thrown, and even reading one of its fields can throw. The functions below never do.

function fieldOf(thrown: unknown, key: string | symbol): unknown {
  try {
    return Object(thrown)[key];
  } catch {
    return undefined;
  }
}

export function isBelayError(error: unknown): error is BelayError {
  return fieldOf(error, belayMarker) === true;
}

export function isToolError(error: unknown): error is ToolError {
  return fieldOf(error, toolMarker) === true;
}

/** A message is stored in several events and rows, so one of any length would be a way to fill the memory. */
const longestMessage = 1_000_000;

/** Readable text for anything that can be thrown. */
export function messageOf(error: unknown): string {
  const message = fieldOf(error, "message");
  const text = typeof message === "string" && message !== "" ? message : shown(error);
  return clip(typeof text === "string" ? text : "an error that cannot be shown", longestMessage);
}

function shown(thrown: unknown): unknown {
  try {
    if (typeof thrown !== "object" || thrown === null) return String(thrown);
    return thrown instanceof Error ? thrown.name : JSON.stringify(thrown);
  } catch {
    return undefined;
  }
}

/** The error as plain data, without its stack and its cause. A field of the wrong type gets its default. */
export function toTaskError(error: BelayError): TaskError {
  const [given, code, retryAfterMs, contextWindow] = ["class", "code", "retryAfterMs", "contextWindow"].map((key) =>
    fieldOf(error, key),
  );
  const isClass = given === "transient" || given === "correctable" || given === "fatal";
  const ofTool = isToolError(error);
  return {
    class: isClass ? given : ofTool ? "correctable" : "fatal",
    code:
      typeof code === "string"
        ? clip(code, 200)
        : Number.isFinite(code)
          ? String(code)
          : ofTool
            ? "tool_error"
            : "error",
    message: messageOf(error),
    ...(Number.isFinite(retryAfterMs) && { retryAfterMs: Number(retryAfterMs) }),
    ...(Number.isFinite(contextWindow) && contextWindow !== 0 && { contextWindow: Number(contextWindow) }),
  };
}

/**
 * The error for a list whose `after` names nothing. Returning an empty page instead would look like the end of the
 * list.
 */
export function noSuchPage(kind: string, after: string): BelayError {
  return new BelayError(
    "invalid_input",
    `There is no ${kind} "${after}" to list after. Give one that has not been removed, or start from the top.`,
  );
}

/** The words by which a `request_refused` error says that the model has no support for tools. */
export const cannotTakeTools = "cannot take tools";
