import { BelayError, isBelayError, isRecord, messageOf, parseJson, type Recording } from "@agent/contracts";
import { check, identifier } from "@agent/contracts/options";
import { readTextFile } from "@agent/infra";
import { stateChanges } from "@agent/orchestration";
import * as z from "zod";
import { userSchema } from "../options/user.ts";

const largestBytes = 200_000_000;

const manifest = z.looseObject({
  belay: z.string(),
  instructions: z.string(),
  models: z.array(z.looseObject({ provider: z.string(), id: z.string() })),
  settings: z.looseObject({}),
  tools: z.array(z.looseObject({ name: z.string() })),
});

const schema = z.object({
  runId: identifier,
  session: identifier,
  redacted: z.enum(["nothing", "credentials", "credentials and personal data"]),
  manifests: z.record(z.string(), manifest),
  artifacts: z.record(z.string(), z.string()),
  events: z.array(z.looseObject({ user: userSchema.optional() })).min(1),
});

export async function readRecordingFile(path: string): Promise<Recording> {
  const value = parseJson(readTextFile(path, "recording", largestBytes));
  if (value === undefined) throw refuse(`${path} is not valid JSON. It may have been cut short: export the run again.`);
  return toRecording(value, path);
}

/** Checks that a value has a recording's form, and that its events can follow each other. */
export async function toRecording(value: unknown, subject = "The recording"): Promise<Recording> {
  if (!isRecord(value) || value.format !== "belay-recording")
    throw refuse(`${subject} is not a recording. Make one with belay export.`);
  if (Number(value.version) > 1) throw newer(subject);
  check(schema, value, subject, "invalid_input");
  const recording = value as Recording;
  let length: number;
  try {
    ({ length } = await stateChanges(recording));
  } catch (cause) {
    if (isBelayError(cause) && cause.code === "newer_format") throw newer(subject);
    throw refuse(`${subject} has been damaged or edited: ${messageOf(cause).split(". ")[0]}. Export the run again.`);
  }
  if (length === 0) throw refuse(`${subject} has no event of its run ${recording.runId}. Export the run again.`);
  return recording;
}

/** A recording's JSON with one event to a line, so that a change to it reads well in a diff. */
export function recordingText({ events, ...rest }: Recording): string {
  const lines = events.map((event) => `    ${JSON.stringify(event)}`).join(",\n");
  return `${JSON.stringify(rest, null, 2).slice(0, -2)},\n  "events": [\n${lines}\n  ]\n}\n`;
}

function refuse(message: string): BelayError {
  return new BelayError("invalid_input", message);
}

function newer(subject: string): BelayError {
  return new BelayError("newer_format", `${subject} was written by a newer Belay. Upgrade belay-agent to read it.`);
}
