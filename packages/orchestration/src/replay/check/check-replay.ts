import { lacksCredential, type Recording, type Redactor, type ReplayCheck, type RunError } from "@agent/contracts";
import { type AgentPlan, type Manifest, pricedModel } from "../../core/agent-plan.ts";
import type { RunConfig } from "../../core/events.ts";
import { expected, findCall, findRun, isFlow } from "../../core/lookups.ts";
import type { Run } from "../../core/state.ts";
import { currentManifest, manifestSource } from "../../driver/manifests.ts";
import { seenBy } from "../../features/children/child-conversation.ts";
import type { Change } from "../../journal/index-rows.ts";
import type { StoredManifest } from "../../journal/manifest.ts";
import { changesIn, manifestIn, SentRequests } from "../recording.ts";
import { checkCall } from "./check-calls.ts";
import { FlowCheck } from "./check-flow.ts";
import { checkInput } from "./check-input.ts";
import { checkPolicies } from "./check-policies.ts";
import { stepChecker } from "./check-step.ts";
import { type CheckedEvent, Comparison, type CurrentCode } from "./comparison.ts";
import { withRecordedTools } from "./recorded-tools.ts";

/** A run that is being checked. `agents` are those that it can reach, and `manifests` is set once it has started. */
type CheckedRun = {
  agents: ReadonlyMap<string, AgentPlan>;
  manifests?: Pick<CheckedEvent, "current" | "recorded">;
  hooks: CheckedEvent["hooks"];
  checkStep(checked: CheckedEvent): Promise<void>;
  flow?: FlowCheck;
};

/**
 * Checks the current code against a recording, and stops at the first difference. At each event, the code is asked what
 * it would do in the state before that event. Results always come from the recording, so no model or tool is called,
 * and ids, timing, crashes and the order of parallel work make no difference.
 */
export async function checkReplay(recording: Recording, code: CurrentCode, redactor: Redactor): Promise<ReplayCheck> {
  const comparison = new Comparison(redactor);
  const manifestOf = manifestSource(code.version, code.secrets);
  const sent = new SentRequests(recording);
  const runs = new Map<string, CheckedRun>();
  const follow = (id: string, agents: CheckedRun["agents"]): void =>
    void runs.set(id, { agents, hooks: {}, checkStep: stepChecker() });

  function activate(followed: CheckedRun, run: Run, { session, before }: Change, terms: RunConfig): void {
    const agent = followed.agents.get(run.agent);
    const known = [...followed.agents.keys()].join(", ");
    if (!agent) return void comparison.expect("the agent", run.agent, `none of that name, only: ${known}`);
    const recorded = manifestIn(recording, terms.manifest);
    const place = { state: seenBy(before, run), session, run };
    const manifest = currentManifest(manifestOf, withRecordedTools(agent, recorded), place);
    if ("code" in manifest) return void comparison.expect("the start of the run", "it starts", manifest.message);
    const kind = (config: RunConfig): string =>
      config.isFlow ? "a flow" : config.recalls ? "an agent that recalls memories" : "an agent";
    comparison.expect(`what "${run.agent}" is`, kind(terms), kind(manifest.config));
    followed.manifests = { recorded, current: withRecordedModels(manifest, recorded, code.standIn) };
  }

  function failsToStart({ agents }: CheckedRun, run: Run, { session, before }: Change, error: RunError): void {
    const agent = agents.get(run.agent);
    if (!agent || run.parent) return;
    if (agent.ownTools?.areNeeded() && (lacksCredential(error) || error.code.startsWith("mcp_"))) {
      comparison.skip("the start of the run", "its tools are listed with a credential");
      return;
    }
    const manifest = currentManifest(manifestOf, agent, { state: before, session, run });
    comparison.decide("the start of the run", error.code, "code" in manifest ? manifest.code : "it starts");
  }

  for await (const change of changesIn(recording)) {
    const { event, before, after, session, isOwn } = change;
    if (!isOwn) continue;
    sent.onEvent(change);
    if (event.type === "run.queued") follow(event.run, code.agents);
    if (event.type === "child.queued") {
      const { agents, flow } = expected(runs.get(event.parent), "a run");
      const brought = await flow?.agentsOf(findCall(findRun(before, event.parent), event.call)?.tool ?? "");
      follow(event.run, brought?.size ? new Map([...agents, ...brought]) : agents);
    }
    const [run, followed] = [findRun(before, event.run), runs.get(event.run)];
    if (!run || !followed) continue;
    comparison.place = { seq: after.seq, runId: run.id, agent: run.agent };
    if ("terms" in event) activate(followed, run, change, event.terms);
    else if (!followed.manifests && event.type === "run.stopping" && event.ending.status === "failed")
      failsToStart(followed, run, change, event.ending.error);
    if (event.type === "guard.altered") followed.hooks.altered = true;
    else if (event.type === "guard.charged") followed.hooks.judged = true;
    else if (followed.manifests && !comparison.result.difference && !comesBetween(event.type)) {
      const now = findRun(after, run.id) ?? run;
      const seen = { before: seenBy(before, run), after: seenBy(after, now) };
      const { manifests, hooks } = followed;
      const checked = { event, session, run, ...seen, ...manifests, hooks, code, comparison, sent };
      followed.hooks = {};
      await checkInput(checked);
      checkPolicies(checked, (id) => runs.get(id)?.manifests?.current);
      await followed.checkStep(checked);
      await checkCall(checked);
      if (isFlow(now)) {
        followed.flow ??= new FlowCheck(comparison, code.clock);
        await followed.flow.onEvent(checked, now);
      }
    }
    if (comparison.result.difference) break;
  }
  return { runId: recording.runId, ...comparison.result };
}

/**
 * Whether events of this type can come between `guard.altered` or `guard.charged` and the event that those are about.
 */
function comesBetween(type: string): boolean {
  return type === "request.changed" || type === "text.retracted";
}

/** A model that the current config does not name, as with `auto`, is taken to be the recorded one. */
function withRecordedModels(manifest: Manifest, { models }: StoredManifest, standIn: string): Manifest {
  if (manifest.choice.models.every(({ provider }) => provider !== standIn)) return manifest;
  const choice = { models: models.map((model) => ({ ...model, key: "" })) };
  return { ...manifest, choice, config: { ...manifest.config, models: choice.models.map(pricedModel) } };
}
