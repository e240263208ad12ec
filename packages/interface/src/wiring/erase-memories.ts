import { type LongTermMemory, memoryScope, type Store } from "@agent/contracts";
import type { EraseMemories } from "@agent/orchestration";
import type { RuntimeOptions } from "../options/runtime-options.ts";

const pageSize = 200;

/**
 * Erases from the runtime's own memory, if it has one, and from the store's, which may hold memories from before that.
 * The store's is opened with no embedding model, since removing needs none.
 */
export function memoryEraser(option: RuntimeOptions["memory"], store: Store): EraseMemories {
  return async ({ scope = "", user }, users) => {
    let erased = 0;
    for (const memory of [option && "search" in option ? option : undefined, await store.memory?.()]) {
      if (memory?.erase) erased += await memory.erase(scope, user);
      else if (memory) {
        for (const owner of user === undefined ? [undefined, ...users] : [user])
          erased += await removeAll(memory, memoryScope(scope, owner));
      }
    }
    return erased;
  };
}

async function removeAll(memory: LongTermMemory, scope: string): Promise<number> {
  for (let removed = 0; ; ) {
    const ids = (await memory.list(scope, { limit: pageSize })).map(({ id }) => id);
    const count = ids.length === 0 ? 0 : await memory.remove(scope, ids);
    if (count === 0) return removed;
    removed += count;
  }
}
