import { setTimeout as sleep } from "node:timers/promises";
import { type Cluster, messageOf, type WorkQueue } from "@agent/contracts";
import {
  assertSchemaCompatibility,
  createPostgresBackend,
  LATEST_SCHEMA_VERSION,
  Queue,
  runMigrations,
  Worker,
} from "bullmq";
import { timerDispatcher } from "../timer-dispatcher.ts";
import { Pool } from "./connection/pool.ts";
import type { Target } from "./connection/target.ts";
import { withClient } from "./database.ts";
import { toStoreError } from "./errors.ts";
import { quietScopes } from "./quiet-scopes.ts";
import { closeTimeoutMs, Sockets } from "./sockets.ts";

const [schema, queueName] = ["belay_queue", "sessions"];

/**
 * Short timings, since with BullMQ's defaults a dead worker keeps its jobs for a minute, and a worker waits 15 seconds
 * after an outage.
 */
const workerTimings = { lockDuration: 5_000, stalledInterval: 1_000, maxStalledCount: 100, runRetryDelay: 500 };

/**
 * Wakes sessions through BullMQ. A job holds only a session's name and scope. The session's lease, and not the job's
 * lock, decides which process may run it.
 * A wake-up for a later time waits in a timer or in the store, so a paused run has no job.
 */
export async function openQueue(
  target: Target,
  { concurrency, onError }: Parameters<Cluster["queue"]>[0],
): Promise<WorkQueue> {
  await withClient(target, async (_, client) => {
    const version = await assertSchemaCompatibility(client, schema).catch(() => 0);
    if (version < LATEST_SCHEMA_VERSION) await runMigrations(client, schema);
  });
  const report = throttled((error) => onError(messageOf(error) || String(Object(error).code)));
  const sockets = new Sockets();
  // BullMQ is given pools, since its own send the schema as a startup option, which a pooler refuses.
  const pool = (max: number): Pool =>
    new Pool(target, { max, settings: { search_path: schema }, stream: sockets.stream });
  // One of the worker's connections only listens.
  const [queuePool, workerPool] = [pool(2), pool(3)];
  const streams = { events: { maxLen: 100 } };
  const queue = new Queue(queueName, { connection: queuePool, streams }, backendInSchema).on("error", report);

  let onWake = async (_session: string, _scope?: string): Promise<void> => {};
  const onJob = ({ data }: { data: { session: string; scope?: string } }): Promise<void> =>
    onWake(data.session, data.scope);
  const workerOptions = { connection: workerPool, concurrency, autorun: false, ...workerTimings };
  const worker = concurrency === 0 ? undefined : new Worker(queueName, onJob, workerOptions, backendWithBackoff);
  worker?.on("error", report).on("stalled", (id) => {
    // BullMQ puts a dead worker's job at the back of the queue. It has waited long enough, so it is moved to the front.
    queue
      .getJob(id)
      .then((job) => job?.changePriority({ priority: 0, lifo: true }))
      .catch(() => {});
  });

  const adding = new Set<Promise<unknown>>();
  const isQuiet = quietScopes();
  const add = async (session: string, scope?: string): Promise<void> => {
    // Deduplicating by `jobId` instead would drop the wake-ups that come while the session's job is active.
    const deduplication = { id: session, keepLastIfActive: true };
    const options = { deduplication, removeOnComplete: true, removeOnFail: true, lifo: isQuiet(scope) };
    const added = queue.add("wake", { session, scope }, options).catch(report);
    adding.add(added);
    await added;
    adding.delete(added);
  };
  const timers = timerDispatcher();
  const stopTimers = timers.listen(add);
  const close = (): Promise<void> =>
    sockets.close(
      Promise.all([stopTimers(), worker?.close(), ...adding])
        .then(() => queue.close())
        .finally(() => Promise.all([queuePool.end(), workerPool.end()])),
    );

  try {
    // BullMQ never connects again if its first try fails.
    await Promise.all([queue.waitUntilReady(), worker?.waitUntilReady()]);
  } catch (error) {
    await close();
    throw toStoreError(error, target);
  }
  return {
    wake: (session, at, scope) => (at <= Date.now() ? add(session, scope) : timers.wake(session, at, scope)),
    listen(listener) {
      onWake = listener;
      worker?.run().catch(report);
      // The worker takes no more jobs from now on. This wait can be short: the listener waits for its own work, and
      // `close` waits for BullMQ's.
      return () => Promise.race([worker?.close(), sleep(closeTimeoutMs, undefined, { ref: false })]);
    },
    close,
  };
}

/** A backend on Belay's schema. BullMQ takes no schema beside a pool, and would look for its tables in its default one. */
const backendInSchema: typeof createPostgresBackend = (...args) => {
  const backend = createPostgresBackend(...args);
  Object.assign(backend.connection, { schema });
  return backend;
};

/**
 * A backend that pauses after it has failed to fetch a job. BullMQ itself pauses only after a refused connection, and
 * otherwise retries in a tight loop.
 */
const backendWithBackoff: typeof createPostgresBackend = (...args) => {
  const backend = backendInSchema(...args);
  const fetchJob = backend.moveToActive.bind(backend);
  backend.moveToActive = (...given) =>
    fetchJob(...given).catch((error) => sleep(workerTimings.runRetryDelay).then(() => Promise.reject(error)));
  return backend;
};

/** Reports at most one error in five seconds, because during an outage every poll fails. */
function throttled(report: (error: unknown) => void): (error: unknown) => void {
  let lastAt = 0;
  return (error) => {
    if (Date.now() - lastAt < 5_000) return;
    lastAt = Date.now();
    report(error);
  };
}
