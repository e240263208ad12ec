import { type Difference, isRecord, type Json, type Recording, type ReplayCheck, version } from "@agent/contracts";
import { credentialShapes, redactor, systemClock } from "@agent/infra";
import { checkReplay } from "@agent/orchestration";
import { credentialsOfModels } from "../options/credentials.ts";
import { prepareOptions } from "../options/prepare-options.ts";
import type { RuntimeOptions } from "../options/runtime-options.ts";
import { OfflineFactory, standIn } from "../wiring/offline-factory.ts";
import { wireRuntime } from "../wiring/wire-runtime.ts";
import { wireExecutor } from "../wiring/wire-team.ts";

/** `diff` is the difference in words, for a person. */
export type RecordingCheck = ReplayCheck & { diff?: string };

const redactionHint =
  "\n\nToday's code was given redacted values. If it depends on the real ones, export with --keep-personal-data.";

/**
 * Checks whether the current agents would make the same requests and decisions as the recording did. They are wired
 * with no store and no keys, and nobody is notified.
 */
export async function checkRecording(recording: Recording, given: RuntimeOptions): Promise<RecordingCheck> {
  const config = prepareOptions(given);
  const { agents, middleware, permissions, providers, prices, executor, baseDir } = config;
  const own = [...(config.secrets ?? []), ...credentialsOfModels(config)];
  const options = { agents, middleware, permissions, providers, prices, executor, secrets: own, baseDir };
  const offline = { sweepMs: false, telemetry: false, credentials: () => undefined } as const;
  const { team, secrets, close } = await wireRuntime({ ...options, ...offline }, OfflineFactory);
  try {
    const today = {
      agents: team().plans,
      executor: wireExecutor(options, team),
      clock: systemClock,
      secrets,
      outputFilter: credentialShapes,
      version,
      standIn: standIn.provider,
    };
    const redaction = redactor(recording.redacted, secrets);
    const result = await checkReplay(recording, today, redaction);
    if (!result.difference) return result;
    const given = recording.events.map(
      (event) => isRecord(event) && event.run === recording.runId && [event.data, event.user],
    );
    const mayBeRedaction =
      recording.redacted === "credentials and personal data" && redaction.hasMarks([result.difference.recorded, given]);
    return { ...result, diff: (await described(result.difference)) + (mayBeRedaction ? redactionHint : "") };
  } finally {
    await close();
  }
}

async function described({ subject, agent, runId, seq, recorded, today }: Difference): Promise<string> {
  const [{ structuredPatch }, { stringify }] = await Promise.all([import("diff"), import("yaml")]);
  const text = (value: Json): string =>
    typeof value === "string"
      ? `${value}\n`
      : stringify(isRecord(value) || Array.isArray(value) ? value : (value ?? "none"), {
          lineWidth: 0,
          aliasDuplicateObjects: false,
        });
  const [before, after] = [text(recorded), text(today)];
  // Finding the shortest diff of two long texts that share little takes too long.
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: 1_000 });
  const lines = patch
    ? patch.hunks.flatMap((hunk, at) => [
        ...(at > 0 ? ["..."] : []),
        ...hunk.lines.map((line) => `${line[0]} ${line.slice(1)}`),
      ])
    : [`- ${before.slice(0, 500)}...`, `+ ${after.slice(0, 500)}...`];
  return [
    `Today differs in ${subject} (agent ${agent}, run ${runId}, event ${seq}).`,
    "- recorded, + today:",
    "",
    ...lines,
  ].join("\n");
}
