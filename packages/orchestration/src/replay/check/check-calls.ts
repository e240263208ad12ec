import { type ExecutionResult, isRecord, isSameJson, type PreparedCall, textOf } from "@agent/contracts";
import type { CallResult } from "../../core/events.ts";
import { findCall, isFlow } from "../../core/lookups.ts";
import type { Call } from "../../core/state.ts";
import { sleep } from "../../core/time.ts";
import { withoutAdvice } from "../../core/wording.ts";
import { unobserved } from "../../driver/perform.ts";
import { guardResult, guardTool } from "../../features/guards/guard-tool.ts";
import { hasHook } from "../../features/guards/hooks.ts";
import { withdrawTool } from "../../features/pending-calls/withdraw.ts";
import { toolTask } from "../../machine/tasks.ts";
import { type CheckedEvent, guardingAt, isBlock, type Verdict } from "./comparison.ts";

/** Checks a model's call, or its recorded result, against the current schemas, approval rules and hooks. */
export async function checkCall(checked: CheckedEvent): Promise<void> {
  const { comparison, event, run } = checked;
  const call = "call" in event && !isFlow(run) ? findCall(run, event.call) : undefined;
  if (!call || call.tool === withdrawTool.name) return;

  if (event.type === "tool.prepared") return checkPreparing(checked, call, decisionOf(event.prepared));
  if (event.type === "tool.finished" && event.mark === "invalid")
    return checkPreparing(checked, call, refusalOf(textOf(event.result.content)));
  if (event.type === "tool.failed" && isBlock(event.error)) {
    if (call.status === "new") return checkPreparing(checked, call, { blocked: true });
    return comparison.skipGuards(`the result of ${call.tool}`, checked, "afterTool");
  }
  if (call.status !== "running" || call.prepared?.action) return;
  if (event.type === "tool.finished") return checkResult(checked, call, event.result, "passes");
  if (event.type === "tool.held") return checkResult(checked, call, event.result, "asks a person");
}

async function checkPreparing(checked: CheckedEvent, call: Call, recorded: object): Promise<void> {
  const { comparison, code, run, before, session, current, hooks } = checked;
  const subject = `the call to ${call.tool} in step ${run.steps}`;
  if (hooks.judged) return comparison.skipGuards(subject, checked, "beforeTool");
  if (checked.recorded.ownTools?.some(({ names }) => names.includes(call.tool)))
    return comparison.skip(subject, "its tool is listed with a credential");
  const prepare = async (): Promise<object> => {
    const task = toolTask({ kind: "prepare", run, call }, { state: before, session, retry: current.config.retry });
    const options = { ...unobserved(), agent: current.agent.capabilities };
    const { result } = await guardTool({ executor: code.executor, task, guarding: guardingAt(checked), options });
    if (result.status === "success") return decisionOf(result.output as PreparedCall);
    return isBlock(result.error) ? { blocked: true } : refusalOf(result.error.message);
  };
  const first = await prepare();
  if (comparison.isSame(recorded, first)) return comparison.decide(subject, recorded, first);
  const isAboutValidity = [recorded, first].some((one) => !("arguments" in one));
  if (isAboutValidity && comparison.redactor.hasMarks(call.arguments))
    return comparison.skip(subject, "its arguments were redacted");
  // A default such as a new id or the time never matches the recorded one. The call is prepared again a moment later,
  // and the arguments that differ between the two are left out of the comparison.
  await sleep(code.clock, 2);
  const varying = varyingArguments(first, await prepare());
  comparison.decide(subject, withoutArguments(recorded, varying), withoutArguments(first, varying));
}

/** The advice is Belay's own, and may be worded otherwise in another version. */
function refusalOf(message: string): object {
  return { refused: withoutAdvice(message) };
}

function decisionOf(prepared: PreparedCall): object {
  const { input, effect, approval, question, action, untrusted, allowAfterUntrusted } = prepared;
  const needsApproval = approval !== undefined;
  return { arguments: input, effect, needsApproval, question, action, untrusted, allowAfterUntrusted };
}

function argumentsIn(decision: object): Record<string, unknown> {
  return "arguments" in decision && isRecord(decision.arguments) ? decision.arguments : {};
}

function varyingArguments(first: object, second: object): string[] {
  return Object.entries(argumentsIn(first)).flatMap(([name, value]) =>
    isSameJson(value, argumentsIn(second)[name]) ? [] : name,
  );
}

function withoutArguments(decision: object, names: readonly string[]): object {
  if (names.length === 0) return decision;
  const others = Object.entries(argumentsIn(decision)).filter(([name]) => !names.includes(name));
  return { ...decision, arguments: Object.fromEntries(others) };
}

async function checkResult(checked: CheckedEvent, call: Call, stored: CallResult, recorded: Verdict): Promise<void> {
  const { comparison, run, before, session, current, hooks } = checked;
  const subject = `the result of ${call.tool} in step ${run.steps}`;
  const guarding = guardingAt(checked);
  if (hooks.altered || hooks.judged) return comparison.skipGuards(subject, checked, "afterTool");
  if (!hasHook(guarding, "afterTool") && recorded === "passes") return;
  // The journal has an error in Belay's words and only the start of a long result, which is not what the hooks were
  // shown.
  if (stored.isError || stored.artifact)
    return comparison.skip(subject, "its guards saw more, or less, than is stored");
  const task = toolTask({ kind: "execute", run, call }, { state: before, session, retry: current.config.retry });
  const output = { type: "result", content: stored.content } as const;
  const given: ExecutionResult = { taskId: task.id, usage: { durationMs: 0 }, status: "success", output };
  const { result, withheld } = await guardResult(task, given, guarding);
  const verdict: Verdict = !withheld ? "passes" : withheld.block ? "is blocked" : "asks a person";
  comparison.decide(`the guards' verdict on ${subject}`, recorded, verdict);
  if (!withheld && result.status === "success" && result.output.type === "result")
    comparison.expect(`${subject}, after its guards`, stored.content, result.output.content);
}
