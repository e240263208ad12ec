import type { ModelRequest, Segment, Store } from "@agent/contracts";
import { iso } from "../core/time.ts";
import { familyFilter } from "../journal/codec.ts";
import { recordOf } from "../journal/index-rows.ts";
import { readKnownEvents } from "../journal/pages.ts";
import { RunTrees } from "../views/run-trees.ts";
import { changesIn, readRecording, SentRequests } from "./recording.ts";

/** The event at which a top-level run paused or ended. */
export type RunStop = { session: string; runId: string; seq: number };

/**
 * What telemetry reports of a run: its tree as it stood at this pause or end, and where the stretch of work that led
 * there began. Undefined if the run has been deleted.
 */
export async function segmentTo(
  store: Store,
  { session, runId, seq: until }: RunStop,
  { withRequests = false },
): Promise<Segment | undefined> {
  const row = await store.run(runId);
  if (!row) return undefined;
  const { firstSeq, info } = recordOf(row);
  const trees = new RunTrees(() => undefined);
  let since = 0;
  let startedAt: string | undefined;
  const isOfFamily = familyFilter(runId);
  await readKnownEvents(store, session, { after: firstSeq - 1, until }, (event, seq) => {
    if (!isOfFamily(event)) return;
    trees.onEvent(event, seq);
    // Announcements and reminders are stored while a run is paused, so they do not mark the start of a stretch.
    if (!/^interrupt\.(announced|reminded)$/.test(event.type) && trees.rootOf(event.run) === runId)
      startedAt ??= iso(event.at);
    if (event.run === runId && seq < until && /^run\.(paused|finished)$/.test(event.type))
      [since, startedAt] = [seq, undefined];
  });
  const tree = trees.roots.get(runId);
  if (!tree || !startedAt) return undefined;
  const segment = { tree, traceId: info.traceId, session, since, startedAt };
  if (!withRequests) return segment;

  const recording = await readRecording(store, row);
  const sent = new SentRequests(recording);
  const [requests, began] = [new Map<number, () => ModelRequest>(), new Map<string, number>()];
  for await (const change of changesIn(recording)) {
    const { event, after, isOwn } = change;
    if (!isOwn || after.seq <= since) continue;
    sent.onEvent(change);
    if (event.type === "model.started") began.set(event.run, after.seq);
    const request = sent.of(event.run);
    if (request) requests.set(began.get(event.run) ?? 0, request);
  }
  return { ...segment, requests };
}
