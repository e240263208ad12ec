import type { Recording, Redactor, ReplayCheck, RunError } from "@agent/contracts";
import { type AgentPlan, type Manifest, pricedModel } from "../../core/agent-plan.ts";
import type { EventOf, RunConfig } from "../../core/events.ts";
import { expected, findCall, findRun, isFlow, type Run } from "../../core/state.ts";
import { manifestSource } from "../../driver/build-manifest.ts";
import { currentManifest } from "../../driver/current-manifest.ts";
import { seenBy } from "../../features/children/child-conversation.ts";
import type { Change } from "../../journal/index-rows.ts";
import type { StoredManifest } from "../../journal/manifest.ts";
import { changesIn, manifestIn } from "../recording.ts";
import { SentRequests } from "../requests.ts";
import { checkCall } from "./check-calls.ts";
import { FlowCheck } from "./check-flow.ts";
import { checkInput } from "./check-input.ts";
import { checkPolicies } from "./check-policies.ts";
import { StepCheck } from "./check-step.ts";
import { Comparison, type CurrentCode, type Moment } from "./comparison.ts";

/** A run under check. `agents` are those that it can reach, and `manifests` is set once it has started. */
type Followed = {
  agents: ReadonlyMap<string, AgentPlan>;
  manifests?: Pick<Moment, "today" | "recorded">;
  hooks: Moment["hooks"];
  step: StepCheck;
  flow?: FlowCheck;
};

/**
 * Folds the recording, and at each event asks the current code what it would do in the state before it. Results always come
 * from the recording, so ids, timing, crashes and the order of parallel work can make no difference, and nothing runs.
 */
export async function checkReplay(recording: Recording, today: CurrentCode, redactor: Redactor): Promise<ReplayCheck> {
  const comparison = new Comparison(redactor);
  const context = { manifestOf: manifestSource(today.version, today.secrets) };
  const sent = new SentRequests(recording);
  const runs = new Map<string, Followed>();
  const follow = (id: string, agents: Followed["agents"]): void =>
    void runs.set(id, { agents, hooks: {}, step: new StepCheck(comparison, sent, today) });

  function activate(followed: Followed, run: Run, { session, before }: Change, { terms }: Activation): void {
    const agent = followed.agents.get(run.agent);
    if (!agent)
      return void comparison.expect(
        "the agent",
        run.agent,
        `none of that name, only: ${[...followed.agents.keys()].join(", ")}`,
      );
    const manifest = currentManifest(context, agent, { state: seenBy(before, run), session, run });
    if ("code" in manifest) return void comparison.expect("the start of the run", "it starts", manifest.message);
    const recorded = manifestIn(recording, terms.manifest);
    const kind = (config: RunConfig): string =>
      config.isFlow ? "a flow" : config.recalls ? "an agent that recalls memories" : "an agent";
    comparison.expect(`what "${run.agent}" is`, kind(terms), kind(manifest.config));
    followed.manifests = { recorded, today: withRecordedModels(manifest, recorded, today.standIn) };
  }

  function failsToStart({ agents }: Followed, run: Run, { session, before }: Change, { code }: RunError): void {
    const agent = agents.get(run.agent);
    if (!agent || run.parent) return;
    const manifest = currentManifest(context, agent, { state: before, session, run });
    comparison.decide("the start of the run", code, "code" in manifest ? manifest.code : "it starts");
  }

  for (const change of changesIn(recording)) {
    const { event, before, after, session, isOwn } = change;
    if (!isOwn) continue;
    sent.onEvent(change);
    if (event.type === "run.queued") follow(event.run, today.agents);
    if (event.type === "child.queued") {
      const { agents, flow } = expected(runs.get(event.parent), "a run");
      const brought = await flow?.agentsOf(findCall(findRun(before, event.parent), event.call)?.tool ?? "");
      follow(event.run, brought?.size ? new Map([...agents, ...brought]) : agents);
    }
    const [run, followed] = [findRun(before, event.run), runs.get(event.run)];
    if (!run || !followed) continue;
    comparison.place = { seq: after.seq, runId: run.id, agent: run.agent };
    if ("terms" in event) activate(followed, run, change, event);
    else if (!followed.manifests && event.type === "run.stopping" && event.ending.status === "failed")
      failsToStart(followed, run, change, event.ending.error);
    if (event.type === "guard.altered") followed.hooks.altered = true;
    else if (event.type === "guard.charged") followed.hooks.judged = true;
    else if (followed.manifests && !comparison.result.difference && !isAside(event.type)) {
      const now = findRun(after, run.id) ?? run;
      const seen = { before: seenBy(before, run), after: seenBy(after, now) };
      const moment = { event, session, clock: today.clock, run, ...seen, ...followed.manifests, hooks: followed.hooks };
      followed.hooks = {};
      await checkInput(comparison, moment);
      checkPolicies(comparison, moment, (id) => runs.get(id)?.manifests?.today);
      await followed.step.onEvent(moment);
      await checkCall(comparison, moment, today.executor);
      if (isFlow(now)) {
        followed.flow ??= new FlowCheck(comparison, today);
        await followed.flow.onEvent(moment, now);
      }
    }
    if (comparison.result.difference) break;
  }
  return { runId: recording.runId, ...comparison.result };
}

type Activation = EventOf<"run.started" | "run.continued" | "run.revised">;

/** These come between a hook's marks and the event that they are about. */
function isAside(type: string): boolean {
  return type === "request.changed" || type === "text.retracted";
}

/** A model that the current config does not name, as with `auto`, is taken to be the recorded one. */
function withRecordedModels(manifest: Manifest, { models }: StoredManifest, standIn: string): Manifest {
  if (manifest.choice.models.every(({ provider }) => provider !== standIn)) return manifest;
  const choice = { models: models.map((model) => ({ ...model, key: "" })) };
  return { ...manifest, choice, config: { ...manifest.config, models: choice.models.map(pricedModel) } };
}
