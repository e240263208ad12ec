import { BelayError, type EraseOptions } from "@agent/contracts";
import { InvalidArgumentError } from "commander";
import type { Invocation } from "../invocation.ts";
import { counted } from "../render/text.ts";

type Flags = { scope?: string; user?: string; unscoped?: boolean };

/** Refuses a flag that is given twice, since the first value would seem to have been erased too. */
export function once(value: string, earlier: string | undefined): string {
  if (earlier === undefined) return value;
  throw new InvalidArgumentError("Give it once, and erase again for another.");
}

export async function erase(invocation: Invocation, { scope, user, unscoped }: Flags): Promise<void> {
  let options: EraseOptions;
  if (scope !== undefined && !unscoped) options = user === undefined ? { scope } : { scope, user };
  else if (scope === undefined && unscoped && user !== undefined) options = { unscoped, user };
  else throw new BelayError("usage", "Nothing was erased. Give either --scope, or --unscoped with --user.");

  await invocation.assertStoreExists();
  // The config is read for its memory, which may be kept outside the store.
  const erased = await (await invocation.openMemory({})).erase(options);
  const { sessions, runs, artifacts, attachments, memories } = erased;
  const parts = [
    counted(sessions, "session"),
    counted(runs, "run"),
    counted(artifacts, "artifact"),
    counted(attachments, "attachment"),
  ];
  invocation.terminal.result(erased, `Erased ${parts.join(", ")} and ${counted(memories, "memory", "memories")}.`);
}
