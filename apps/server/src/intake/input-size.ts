import { type Answer, BelayError } from "@agent/contracts";
import { invalid } from "../errors.ts";
import { valuesIn } from "./json-size.ts";
import { most, written } from "./limits.ts";

type Part = { type: string; data?: string; url?: string };
/** An object is the input of a flow that has a schema for it, and is stored as text. */
type Sized = string | Record<string, unknown> | readonly (Part | { content: string | readonly Part[] })[];

/** Refuses an input, or a chat's messages, with too many parts or attachments in all. */
export function assertInputSize(input: Sized): void {
  const parts = partsOf(input);
  const attachments = parts.filter(({ type }) => type !== "text");
  if (parts.length > most.parts) throw tooMany("The input", most.parts, "parts");
  if (attachments.length > most.attachments) throw tooMany("The input", most.attachments, "images and files");
}

/** How much of an input is the bytes of its images and files. */
export function attachedBytes(input: Sized): number {
  const bytesOf = ({ data, url }: Part): number => (data ?? (url?.startsWith("data:") ? url : "")).length;
  return partsOf(input).reduce((sum, part) => sum + bytesOf(part), 0);
}

function partsOf(input: Sized): Part[] {
  if (!Array.isArray(input)) return [{ type: "text" }];
  return input.flatMap((item) => ("content" in item ? partsOf(item.content) : item));
}

/** Refuses edited arguments or a reply with too many values. */
export function assertAnswerSize(answer: Answer): void {
  const checked = answer.type === "approve" ? answer.input : answer.type === "reply" ? answer.value : undefined;
  if (valuesIn(checked) > most.answerValues) throw tooMany("The answer", most.answerValues, "values");
}

/** Refuses a request that answers too many interrupts, or one of them twice. */
export function assertFewAnswers(interruptIds: readonly string[]): void {
  if (interruptIds.length > most.answers) throw tooMany("The request", most.answers, "answers");
  if (new Set(interruptIds).size < interruptIds.length)
    throw invalid("The request answers one interrupt twice. Give each one answer.");
}

function tooMany(subject: string, limit: number, what: string): BelayError {
  return new BelayError("too_large", `${subject} has more than ${written(limit)} ${what}. Send fewer.`);
}
