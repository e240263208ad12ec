import { fileURLToPath } from "node:url";
import { BelayError } from "@agent/contracts";
import { loadOfflineConfig } from "../config/load-config.ts";
import type { FilePath } from "../options/agent-options.ts";
import type { RuntimeOptions } from "../options/runtime-options.ts";
import { checkRecording } from "../recordings/check-recording.ts";
import { readRecordingFile, toRecording } from "../recordings/read-recording.ts";

/**
 * Rejects, with a diff, unless the current code makes the same requests and decisions as an exported run. It calls no
 * model and runs no tool. `config` is a runtime's options or a config file, and is by default the one in the working
 * folder.
 *
 * @example
 * ```ts
 * import { assertReplay } from "belay-agent/testing";
 *
 * await assertReplay("recordings/refund.json", "belay.yaml");
 * ```
 */
export async function assertReplay(recording: FilePath | object, config?: RuntimeOptions | FilePath): Promise<void> {
  const options =
    config === undefined || isFilePath(config) ? await loadOfflineConfig({ path: config && pathOf(config) }) : config;
  const read = await (isFilePath(recording) ? readRecordingFile(pathOf(recording)) : toRecording(recording));
  const { diff } = await checkRecording(read, options);
  if (diff)
    throw new BelayError("replay_differs", `${diff}\n\nIf the change is meant, make the run again and export it.`);
}

function isFilePath(value: unknown): value is FilePath {
  return typeof value === "string" || typeof Object(value).href === "string";
}

function pathOf(place: FilePath): string {
  return typeof place === "string" ? place : fileURLToPath(place.href);
}
