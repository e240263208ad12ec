import {
  BelayError,
  type Logger,
  type LongTermMemory,
  messageOf,
  type Secrets,
  type Store,
  secretsOf,
} from "@agent/contracts";
import type { RuntimeOptions } from "../options/runtime-options.ts";
import { type ModelFactory, ownerOfMemories } from "./model-factory.ts";

export type MemoryParts = { store: Store; factory: ModelFactory; secrets: Secrets; logger?: Logger };

/** The runtime's long-term memory. It is opened on first use, and no credential is stored in it or sent to its embedder. */
export function wireMemory(
  options: RuntimeOptions["memory"],
  parts: () => MemoryParts,
): LongTermMemory & { open(): Promise<unknown> } {
  let opening: Promise<LongTermMemory> | undefined;
  const open = (): Promise<LongTermMemory> => {
    opening ??= openMemory(options ?? {}, parts()).catch((error) => {
      opening = undefined;
      throw error;
    });
    return opening;
  };
  const scrub = <Value>(scope: string, value: Value): Value =>
    secretsOf(parts().secrets, ownerOfMemories(scope).scope).scrub(value);
  return {
    open,
    async store(scope, memories, { signal, session, ...more } = {}) {
      const memory = await open();
      const stored = await memory.store(scope, scrub(scope, memories), { ...scrub(scope, more), signal });
      if (session === undefined || (await parts().store.head(session))) return stored;
      // An erasure removes memories after sessions, so it may have missed these.
      const ids = stored.map(({ id }) => id);
      await memory.remove(scope, ids);
      throw new BelayError("unknown_session", `Session "${session}" has been deleted, so nothing was remembered.`);
    },
    search: async (scope, query, more) => (await open()).search(scope, scrub(scope, query), more),
    list: async (scope, query) => (await open()).list(scope, query),
    remove: async (scope, ids) => (await open()).remove(scope, ids),
    forget: async (scope, threshold) => (await open()).forget(scope, threshold),
  };
}

async function openMemory(
  options: NonNullable<RuntimeOptions["memory"]>,
  { store, factory, logger }: MemoryParts,
): Promise<LongTermMemory> {
  if ("search" in options) return options;
  if (!store.memory) {
    throw new BelayError(
      "invalid_config",
      "This store keeps no long-term memory. Give the runtime a LongTermMemory as its memory.",
    );
  }
  const { embedding, ...settings } = options;
  return store.memory({
    ...settings,
    embedder:
      embedding === undefined || (typeof embedding === "object" && "embed" in embedding)
        ? embedding
        : factory.embedder(embedding),
    onDegraded: (error) =>
      logger?.warn({ layer: "infrastructure", component: "memory", error: messageOf(error) }, "embedding failed"),
  });
}
