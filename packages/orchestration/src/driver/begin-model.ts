import { BelayError, isBelayError } from "@agent/contracts";
import { compact } from "../context/compact.ts";
import { consolidationPass } from "../context/side-requests.ts";
import { changeOf } from "../guards/guard-request.ts";
import type { Draft } from "../journal/draft.ts";
import { type Manifest, named } from "../journal/manifest.ts";
import type { Work } from "../machine/command.ts";
import { expected, type Run } from "../machine/state.ts";
import { readyToSend } from "../machine/turns.ts";
import { stop } from "./finished.ts";
import { manifestToday } from "./manifest-today.ts";
import { planCompaction, roomFor } from "./plan-compaction.ts";
import { requestFor, standardRequest } from "./request.ts";
import { attemptOf, modelTaskFor } from "./tasks.ts";
import { getsSlot, type Planner, type Turn, withManifest } from "./turn.ts";

/** Starts a step's request, or the one thing that must come before it: a new tool, a summary or a compaction. */
export function beginModel(run: Run, draft: Draft, turn: Turn, planner: Planner): void {
  const manifest = expected(turn.manifests.get(run.id), "a manifest");
  try {
    if (draft.state.hasArtifacts && !manifest.readsArtifacts) revise(run, manifest, draft, turn, planner);
    else compactOrAsk(run, manifest, draft, turn, planner);
  } catch (error) {
    if (!isBelayError(error)) throw error;
    for (const event of stop(run, error)) draft.add(event);
  }
}

function compactOrAsk(run: Run, manifest: Manifest, draft: Draft, turn: Turn, planner: Planner): void {
  const state = draft.seenBy(run);
  const { windows } = planner.context;
  const planned = run.consolidation ? undefined : planCompaction(state, run, manifest, windows);
  if (planned && planned.method !== "model") {
    draft.add(compact(state, run, planned.cut, planned, (text) => draft.artifact(text)));
    return;
  }
  const work: Work = planned ? { kind: "summary", run } : { kind: "model", run };
  const model = planned?.model ?? expected(manifest.lineup.models[run.choice], "a model");
  if (!getsSlot(work, turn, planner, model.provider)) return;

  // Only the user's builder can fail, and it goes first so that no call is then counted.
  let request = planned?.request;
  let readsTo: number | undefined;
  if (run.consolidation) {
    const { window } = roomFor(model, state, manifest, windows);
    ({ request, readsTo } = consolidationPass(state, run, manifest.agent.memory?.facts ?? {}, window));
  } else if (manifest.agent.prompt) request ??= requestFor(readyToSend(state, run), run, manifest);
  const about = { run: run.id, model: named(model).name };
  draft.add(
    planned
      ? { type: "summary.started", ...about, tokens: planned.tokens, cut: planned.cut }
      : { type: "model.started", attempt: attemptOf(work), step: run.steps + 1, readsTo, ...about },
  );
  if (request && !planned) {
    const change = changeOf(standardRequest(draft.seenBy(run), run, manifest), request);
    draft.add({ type: "request.changed", run: run.id, change });
  }
  const place = { state: draft.state, session: planner.session, retry: manifest.terms.retry };
  const task = modelTaskFor(work, model, request ?? requestFor(draft.seenBy(run), run, manifest), place);
  turn.launches.set(task.id, { work, task, agent: manifest.agent });
}

function revise(run: Run, { agent, lineup }: Manifest, draft: Draft, turn: Turn, { context, session }: Planner): void {
  const manifest = manifestToday(context, agent, { state: draft.seenBy(run), session, run }, lineup);
  if ("code" in manifest) throw new BelayError(manifest.code, manifest.message);
  withManifest(turn, draft, run, manifest);
  draft.attach(manifest.blob);
  draft.add({ type: "run.revised", run: run.id, terms: manifest.terms });
}
