import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { BelayError, isRecord } from "@agent/contracts";
import { parseEnvFile, readTextFile } from "@agent/infra";

/** The variables of the file of this name in each folder. An earlier folder's win. */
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

/** `unset` stands in for any variable, and `offline` lets the credentials and addresses that nothing will use be missing. */
type Lenience = { unset?: string; offline?: boolean };

function offlineValue(name: string): string | undefined {
  if (/URL$/i.test(name)) return "http://offline.invalid";
  return /(KEY|TOKEN|SECRET|PASSWORD)$/i.test(name) ? "none" : undefined;
}

const reference = /\$(\$?)\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

/** Fills in `${NAME}` and `${NAME:-default}`, except in prose for the model. `$${` stands for `${`. One that is not set is an error. */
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
  return value.replace(reference, (whole, escaped: string, name: string, fallback: string | undefined) => {
    if (escaped) return whole.slice(1);
    const found =
      process.env[name] || (fallback ?? lenience.unset ?? (lenience.offline ? offlineValue(name) : undefined));
    if (found !== undefined) return found;
    throw new BelayError(
      "invalid_config",
      `${file} uses ${name}, which is not set. Set it in the environment or in .env.`,
    );
  });
}
