import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { BelayError, isRecord } from "@agent/contracts";
import { parseEnvFile, readTextFile } from "@agent/infra";
import { expand } from "./expand.ts";

/** Reads the environment file of this name in each folder. Where two set a variable, the earlier folder wins. */
export function readEnvFiles(folders: readonly string[], name: string): Record<string, string> {
  const all: Record<string, string> = {};
  for (const path of folders.map((folder) => join(folder, name))) {
    // Python's virtual environments are often a folder named .env.
    if (!existsSync(path) || statSync(path).isDirectory()) continue;
    for (const [variable, value] of Object.entries(parseEnvFile(readTextFile(path, "environment file"), path))) {
      all[variable] ??= value;
    }
  }
  return all;
}

/**
 * What a variable that is not set becomes. `unset` stands in for any. With `offline`, keys and URLs get placeholders,
 * since nothing will use them.
 */
type Lenience = { unset?: string; offline?: boolean };

function offlineValue(name: string): string | undefined {
  if (/URL$/i.test(name)) return "http://offline.invalid";
  return /(KEY|TOKEN|SECRET|PASSWORD)$/i.test(name) ? "none" : undefined;
}

/** Fills in variables from the environment, except in text that is written for the model. Throws for one that is not set. */
export function interpolate(value: unknown, file: string, lenience: Lenience = {}): unknown {
  if (Array.isArray(value)) return value.map((item) => interpolate(item, file, lenience));
  if (isRecord(value)) {
    const isProse = (key: string, item: unknown): boolean =>
      key === "output" || (/^(instructions|description|rubric|policy)$/.test(key) && typeof item === "string");
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, isProse(key, item) ? item : interpolate(item, file, lenience)]),
    );
  }
  if (typeof value !== "string") return value;
  const refusal = (problem: string): BelayError => new BelayError("invalid_config", `${file} ${problem}`);
  return expand(value, {
    get: (name) => process.env[name],
    missing(name, hint) {
      const standIn = lenience.unset ?? (lenience.offline ? offlineValue(name) : undefined);
      if (standIn !== undefined) return standIn;
      throw refusal(`uses ${name}, which is not set${hint ? ` (${hint})` : ""}. Set it in the environment or in .env.`);
    },
    unclosed: (name) => refusal(`has no closing } for the variable ${name}. Add one.`),
  });
}
