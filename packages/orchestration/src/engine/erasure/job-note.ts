import { isRecord, parseJson } from "@agent/contracts";
import { every } from "../../core/time.ts";
import { followEveryMs } from "../advance.ts";
import type { EngineContext } from "../context.ts";

// Work that must be finished is first written in a note, which soon falls due. The process that does the work holds
// the note's lease, so the sweep sees the note only after that process has died or given up.

const [leaseMs, renewEveryMs] = [3000, 500];

/** Adds a value to a job's note, and creates the note if there is none. */
export async function addToJob({ store, clock }: EngineContext, name: string, note: unknown): Promise<void> {
  for (;;) {
    const expectedSeq = (await store.head(name))?.seq ?? 0;
    const batch = { expectedSeq, events: [JSON.stringify({ note })], dueAt: clock.now() + leaseMs, sync: true };
    if ((await store.append(name, batch)) === "stored") return;
  }
}

/**
 * Calls `work` with the values in a job's note, after waiting for any other process that is doing the job. It then
 * deletes the note, unless a value has been added meanwhile. If there is no note, the job has been done.
 */
export async function doJob(
  context: EngineContext,
  name: string,
  work: (values: unknown[]) => Promise<void>,
): Promise<void> {
  const { store, clock } = context;
  let epoch = await store.acquire(name, leaseMs);
  while (epoch === undefined) {
    if (!(await store.head(name))) return;
    await new Promise<void>((resolve) => clock.after(followEveryMs, resolve));
    context.assertOpen();
    epoch = await store.acquire(name, leaseMs);
  }
  const held = epoch;
  // The work is safe to do twice at once, so a lease that is lost changes nothing.
  const stopRenewing = every(clock, renewEveryMs, () => void store.renew(name, held, leaseMs).catch(() => {}));
  let texts: string[];
  try {
    texts = await store.read(name, 0);
    await work(texts.map(parseJson).map((stored) => (isRecord(stored) ? stored.note : undefined)));
  } finally {
    stopRenewing();
    await store.release(name, held).catch(() => {});
  }
  await store.deleteSession(name, texts.length);
}
