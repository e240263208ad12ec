import { fileURLToPath } from "node:url";
import { BelayError } from "@agent/contracts";
import { loadOfflineConfig } from "../config/load-config.ts";
import type { RuntimeOptions } from "../options/runtime-options.ts";
import { checkRecording } from "../recordings/check-recording.ts";
import { readRecordingFile, toRecording } from "../recordings/read-recording.ts";

type Place = string | { href: string };

/**
 * Rejects, with a diff, unless today's code makes the requests and decisions of an exported run. It calls no model and
 * runs no tool. `config` is a runtime's options or a config file, and by default the one in the working folder.
 */
export async function assertReplay(recording: Place | object, config?: RuntimeOptions | Place): Promise<void> {
  const options =
    config === undefined || isPlace(config) ? await loadOfflineConfig({ path: config && pathOf(config) }) : config;
  const read = isPlace(recording) ? readRecordingFile(pathOf(recording)) : toRecording(recording);
  const { diff } = await checkRecording(read, options);
  if (diff)
    throw new BelayError("replay_differs", `${diff}\n\nIf the change is meant, make the run again and export it.`);
}

function isPlace(value: unknown): value is Place {
  return typeof value === "string" || typeof Object(value).href === "string";
}

function pathOf(place: Place): string {
  return typeof place === "string" ? place : fileURLToPath(place.href);
}
