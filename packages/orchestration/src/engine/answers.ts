import { type Answer, BelayError, type CloseReason, type Interrupt, isSameJson, secretsOf } from "@agent/contracts";
import type { EventOf } from "../core/events.ts";
import { findCall, findInterrupt, findRun, isFlow } from "../core/lookups.ts";
import { withoutAdvice } from "../core/wording.ts";
import type { DriverContext } from "../driver/context.ts";
import { prepareCall } from "../driver/perform.ts";
import { askedAbout } from "../features/unknown-outcomes/asking.ts";
import { rootIdOf } from "../features/unknown-outcomes/state.ts";
import { type InterruptRecord, interruptRecord } from "../journal/index-rows.ts";
import type { Journal } from "../journal/journal.ts";
import { interruptKinds } from "../machine/interrupts.ts";

/**
 * Stores a person's answer to an interrupt, and returns the id of the top-level run that it is for. Giving the same
 * answer again is harmless. A different second answer throws, and changes nothing.
 */
export async function storeAnswer(
  context: DriverContext,
  journal: Journal,
  interrupt: Interrupt,
  answer: Answer,
): Promise<string> {
  const { id, kind } = interrupt;
  const { answers, advice } = interruptKinds[kind];
  if (!answers.includes(answer.type))
    throw new BelayError("wrong_answer", `Interrupt ${id} ${advice}, not "${answer.type}". Nothing was changed.`);
  const edited =
    answer.type === "approve" && answer.input !== undefined
      ? await edit(context, journal, id, answer.input)
      : undefined;
  const run = await journal.commit((draft) => {
    const open = findInterrupt(draft.state, id);
    if (!open) return undefined;
    // The deadline holds even if no process was there to record it.
    if (open.expiresAt !== undefined && open.expiresAt <= draft.now) throw refusal(interrupt, "expired");
    // When a call is repeated, the newer call takes over its unknown outcome, but the interrupt still names the earlier
    // run. The answer belongs to the run that has the outcome now.
    const run = askedAbout(draft.state, id)?.run ?? open.interrupt.runId;
    const root = rootIdOf(draft.state, run);
    draft.add({ type: "interrupt.answered", run, interrupt: id, answer, edited });
    return root;
  });
  if (run === undefined)
    assertRepeat(
      await interruptRecord(context.store, id),
      secretsOf(context.secrets, journal.state.scope).scrub(answer),
    );
  return run ?? interrupt.rootRunId;
}

/**
 * Validates the arguments that a person gave with an approval. Throws `invalid_input` if the tool would refuse them.
 */
async function edit(
  context: DriverContext,
  journal: Journal,
  id: string,
  input: unknown,
): Promise<EventOf<"interrupt.answered">["edited"]> {
  const open = findInterrupt(journal.state, id);
  const run = findRun(journal.state, open?.interrupt.runId);
  const call = open && findCall(run, open.call);
  if (!run) return undefined;
  const refuse = (why: string): BelayError => new BelayError("invalid_input", `${why} Interrupt ${id} is still open.`);
  if (!call || call.withheld || isFlow(run))
    throw refuse("This is no tool's call, so it cannot be edited. Approve it as it is, or deny it.");
  const text = JSON.stringify(input);
  if (secretsOf(context.secrets, journal.state.scope).foundIn(text))
    throw refuse("The arguments hold a configured credential, which cannot be stored. Leave it out.");
  // An agent that only a flow's step names is available only while that flow runs, so the arguments cannot be validated
  // here. They are validated when the call is prepared again, before it runs.
  if (run.parent && !context.agents.has(run.agent)) return { input: JSON.parse(text), identity: [] };
  const prepared = await prepareCall(context, journal, run, { ...call, arguments: text, prepared: undefined });
  if ("refusal" in prepared) throw refuse(withoutAdvice(prepared.refusal));
  // A schema drops a misspelt field, and the call would then run with that field's default.
  const given = prepared.asked ?? prepared.input;
  const dropped = droppedField(input, given);
  if (dropped !== undefined) throw refuse(`${call.tool} has no argument "${dropped}". Check its spelling.`);
  // The approval covers the arguments as the person gave them. If middleware changes them, the person is asked again.
  return { input: given, identity: prepared.identity, transformed: prepared.transformed };
}

/** The path of the first field that is in `given` and not in `final`. */
function droppedField(given: unknown, final: unknown): string | undefined {
  if (typeof given !== "object" || given === null || typeof final !== "object" || final === null) return undefined;
  for (const [name, value] of Object.entries(given)) {
    if (value !== null && !Object.hasOwn(final, name)) return name;
    const inner = droppedField(value, Object(final)[name]);
    if (inner !== undefined) return `${name}.${inner}`;
  }
  return undefined;
}

/** Throws unless `given` says the same as the answer that closed the interrupt. Who gave it does not matter. */
function assertRepeat({ interrupt, answer: first, reason = "stopped" }: InterruptRecord, given: Answer): void {
  if (!first) throw refusal(interrupt, reason);
  const substance = ({ by: _, ...rest }: Answer): object =>
    rest.type === "approve" ? { approved: rest.input ?? interrupt.input } : rest;
  if (isSameJson(substance(first), substance(given))) return;
  const how = `"${first.type}"${first.by ? ` by ${first.by}` : ""}${first.type === given.type ? ", with other details" : ""}`;
  const message = `Interrupt ${interrupt.id} was already answered ${how}. Nothing was changed. See: belay show ${interrupt.rootRunId}`;
  throw new BelayError("already_answered", message);
}

function refusal({ id, rootRunId, kind, expiresAt }: Interrupt, reason: CloseReason): BelayError {
  const [code, what] = (
    {
      expired: ["expired", `expired at ${expiresAt}${kind === "approval" ? ", which counts as a denial" : ""}`],
      withdrawn: ["withdrawn", "was withdrawn by the model"],
      stopped: ["withdrawn", "was withdrawn when its run stopped"],
      reconciled: ["already_answered", "was already settled by the tool's reconcile"],
      "late-result": ["already_answered", "was already settled by the tool's own late result"],
    } as const
  )[reason];
  return new BelayError(code, `Interrupt ${id} ${what}. Nothing was changed. See: belay show ${rootRunId}`);
}
