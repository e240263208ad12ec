import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { BelayError, messageOf } from "@agent/contracts";

/** Makes its folder too. */
export function writeFile(path: string, text: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  } catch (cause) {
    throw new BelayError("write_failed", `${path} cannot be written (${messageOf(cause)}). Name another file.`, {
      cause,
    });
  }
}
