import { existsSync } from "node:fs";
import { BelayError, isBelayError, type Recording } from "@agent/contracts";
import { checkRecording, readRecordingFile, readTextFile, recordingText, stateChanges } from "@agent/interface/host";
import { exitCodes } from "../exit-codes.ts";
import { reportRun } from "../follow-run.ts";
import { type Invocation, modelFromHere } from "../invocation.ts";
import { brief, counted, duration, table } from "../render/text.ts";
import { printable } from "../terminal.ts";
import { textFrom } from "../user-input.ts";
import { writeFile } from "../write-file.ts";

// The commands that replay, fork, export and import a run.

export async function replay(
  invocation: Invocation,
  source: string,
  flags: { check?: boolean; model?: string },
): Promise<number> {
  const { terminal } = invocation;
  if (flags.model && !flags.check)
    throw new BelayError("usage", "--model is for --check. To run on another model, use belay fork.");
  const recording = await recordingOf(invocation, source);
  if (!flags.check) {
    const changes = await stateChanges(recording);
    const began = Date.parse(changes[0]?.at ?? "");
    const rows = changes.map(({ seq, at, agent, event, detail = "", from, phase }) => [
      ...[String(seq), duration(Date.parse(at) - began), brief(agent, 40), event, brief(detail, 40)],
      from ? `${from} → ${phase}` : "",
    ]);
    terminal.result(changes, table([["EVENT", "TIME", "AGENT", "KIND", "ABOUT", "PHASE"], ...rows]));
    return exitCodes.done;
  }

  const result = await checkRecording(recording, await invocation.offlineConfig(flags));
  const { requests, decisions, unchecked, diff, difference } = result;
  const same = `Identical: ${counted(requests, "request")} and ${counted(decisions, "decision")}.`;
  terminal.result(result, printable(diff ?? same));
  for (const line of unchecked) terminal.progress(`Not checked: ${line}.`);
  if (difference?.subject.startsWith("the model of"))
    terminal.progress("If the run was made with --model, give that here too.");
  return diff ? exitCodes.failed : exitCodes.done;
}

/**
 * Reads a recording from a file, or makes one from a stored run. A run's id can look like a path, so the store is tried
 * unless the argument is clearly a file.
 */
async function recordingOf(invocation: Invocation, source: string): Promise<Recording> {
  const [exists, hasFolder] = [existsSync(source), /[\\/]/.test(source)];
  if (/\.json$/i.test(source) && (exists || hasFolder)) return readRecordingFile(source);
  await invocation.openStore();
  try {
    return await invocation.hosted.recording(source);
  } catch (error) {
    const mayBeFile = exists || hasFolder || /\.[a-z]\w*$/i.test(source);
    if (mayBeFile && isBelayError(error) && error.code === "unknown_run") return readRecordingFile(source);
    throw error;
  }
}

export type ForkFlags = {
  at: number;
  child?: string;
  model?: string;
  input?: string;
  prompt?: string;
  promptFile?: string;
  runId?: string;
};

export async function fork(invocation: Invocation, id: string, flags: ForkFlags): Promise<number> {
  const { at, child, promptFile, runId } = flags;
  const instructions = promptFile === undefined ? flags.prompt : readTextFile(promptFile, "instructions file").trim();
  // The config's other models are replaced too, so that their keys are not needed.
  const { runtime } = await invocation.openWithAgents({ model: flags.model, keepsListed: true });
  const model = flags.model && modelFromHere(flags.model);
  const input = flags.input === undefined ? undefined : await textFrom([flags.input]);
  const run = await runtime.fork(id, { at, child, input, model, instructions, runId });
  return reportRun(run, invocation, { asks: true });
}

export async function exportRun(
  invocation: Invocation,
  id: string,
  flags: { out?: string; keepPersonalData?: boolean },
): Promise<void> {
  const { out, keepPersonalData } = flags;
  const recording = await (await invocation.openStore()).export(id, { keepPersonalData });
  if (out === undefined) invocation.terminal.result(recording, recordingText(recording).trimEnd());
  else {
    writeFile(out, "recording", recordingText(recording));
    invocation.terminal.result({ runId: id, file: out, redacted: recording.redacted }, `Wrote ${out}.`);
  }
  invocation.terminal.progress(
    `It was redacted for ${recording.redacted}. Names and postal addresses are not found, so read it before you share it.`,
  );
}

export async function importRun(invocation: Invocation, file: string): Promise<void> {
  const recording = await readRecordingFile(file);
  const run = await (await invocation.openStore({ writes: true })).import(recording);
  invocation.terminal.result(await run.info(), `Imported. Read it with: ${invocation.suggest("show", run.id)}`);
}
