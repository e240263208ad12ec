import { isRecord, type ModelSettings } from "@agent/contracts";
import { nonEmpty, records } from "../loose-json.ts";
import type { Warn } from "../model-warnings.ts";

/** The SDK reads only the `providerOptions` that are under a provider's name, and drops others without a word. */
export function warnOfLooseParams({ extraParams = {} }: ModelSettings, warn: Warn): void {
  for (const [name, value] of Object.entries(extraParams)) {
    if (isRecord(value)) continue;
    warn(`ignores settings.extraParams.${name}. An AI SDK model takes options under its provider's name.`);
  }
}

/** Passes on the warnings with which an SDK's provider starts a stream, such as of a setting that it has left out. */
export function passOnWarnings(warnings: unknown, warn: Warn): void {
  for (const { type, feature, setting, details, message } of records(warnings)) {
    warn(`has a warning from the AI SDK: ${[type, feature, setting, details, message].filter(nonEmpty).join(": ")}`);
  }
}
