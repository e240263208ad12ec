import type { RunInfo } from "@agent/contracts";
import type { Access } from "../access/access.ts";
import { runIdFor } from "../access/run-id.ts";
import { type ChatRequest, lastMessageOf, runsOfMessage } from "./chat-request.ts";
import { messageIdsOf, turnsOf } from "./turns.ts";
import { isGoing } from "./ui-messages/history.ts";

// A client that edits a message, or asks for an answer again, drops the turns from there on. The session is rewound to
// match. Networks repeat requests, so each one is first compared with what has already been started.

/**
 * What the client says that it is doing with its last message. With `unmarked`, its protocol cannot say. `answer` is the
 * id of the reply to replace, and `key` is the request's idempotency key, if it has either.
 */
export type Intent = { type: "send" | "edit" | "regenerate" | "unmarked"; answer?: string; key?: string };

/** How the message is to be started. `joins` means that the request is a repeat, and its run exists. */
export type Placing = Pick<ChatRequest, "version" | "runId" | "isFirst"> & { joins: boolean };

type SessionRequest = ChatRequest & { session: string };

/** Works out where a request's last message stands in its session, and rewinds the turns that it replaces. */
export async function placeMessage(access: Access, request: SessionRequest, intent: Intent): Promise<Placing> {
  const { session } = request;
  const tries = await runsOfMessage(access, request);
  const own = tries.at(-1);
  const runId = runIdOfKey(access, request, intent);
  if (runId && (await access.find(runId, "run"))) return { runId, joins: true };
  const fresh = { version: tries.length, runId, joins: false };
  if (!own && (await onlyAdds(access, request, intent))) return fresh;

  const turns = await turnsOf(access, session);
  const rewound = new Set(await access.rewoundRuns(session, "run"));
  const stands = (turn: RunInfo): boolean => !rewound.has(turn.runId);
  const dropped = (await droppedTurns(access, request, intent, turns, own)).filter(stands);
  // A copy of this request may have started its run meanwhile, and that run must not be taken for one to replace.
  const isOvertaken = runId ? await access.find(runId, "run") : (await runsOfMessage(access, request))[tries.length];
  if (isOvertaken) return { ...fresh, joins: true };
  if (own && !runId && isRepeat(intent, tries, dropped, rewound)) return { version: tries.length - 1, joins: true };

  if (dropped.length > 0) await access.rewind(session, (dropped.at(-1) as RunInfo).runId);
  return { ...fresh, isFirst: turns.filter(stands).length === dropped.length };
}

/** With a key, a repeat is known for certain, so each key has a run of its own. A new message's id does that already. */
function runIdOfKey({ caller }: Access, request: SessionRequest, { type, key }: Intent): string | undefined {
  if (!key || type === "send") return undefined;
  return runIdFor(["redo", caller.scope, request.agent, request.session, lastMessageOf(request), key]);
}

/** Whether a message that has had no run plainly goes after all the turns. That is the usual case, so it reads little. */
async function onlyAdds(access: Access, request: SessionRequest, { type }: Intent): Promise<boolean> {
  const { session, messages } = request;
  const id = lastMessageOf(request)?.id;
  if (type === "send" || id === undefined) return true;
  if (type !== "unmarked") return false;
  const idsOf = async (turn?: RunInfo): Promise<string[]> => (turn ? (await messageIdsOf(access, turn.runId)).ids : []);
  if (messages.length > 1) {
    const ids = await idsOf((await turnsOf(access, session, 1))[0]);
    return !ids.includes(id) && messages.some((message) => message.id === ids.at(-1));
  }
  // A lone message is the first of its chat, or comes from a client that sends only the newest.
  const turns = await turnsOf(access, session);
  const rewound = new Set(turns.length > 0 ? await access.rewoundRuns(session, "run") : []);
  return !(await idsOf(turns.findLast(({ runId }) => !rewound.has(runId)))).includes(id);
}

/**
 * The turn of the request's last message and all that came after it. Both lists of turns are newest first, and `own` is
 * the latest run of that message with these same words.
 */
async function droppedTurns(
  access: Access,
  request: SessionRequest,
  { type, answer }: Intent,
  turns: readonly RunInfo[],
  own: RunInfo | undefined,
): Promise<RunInfo[]> {
  const id = lastMessageOf(request)?.id ?? "";
  const shown = new Set(request.messages.map((message) => message.id));
  let hasIds = false;
  for (const [at, { runId }] of turns.entries()) {
    const { ids, areGiven } = await messageIdsOf(access, runId);
    if (runId === own?.runId || runId === answer || ids.includes(id)) return turns.slice(0, at + 1);
    // The edited message has no turn that is known by its id. The client has dropped whatever follows this one.
    if (shown.has(runId) || ids.some((one) => shown.has(one))) return type === "edit" ? turns.slice(0, at) : [];
    hasIds ||= areGiven;
  }
  // Earlier releases stored no ids, so there the first message is known only by having none before it.
  return type === "edit" && !hasIds && request.messages.length === 1 ? [...turns] : [];
}

/** Whether the request only repeats the one that started the last of `tries`, the runs of this message and these words. */
function isRepeat(
  { type, answer = "" }: Intent,
  tries: readonly RunInfo[],
  dropped: readonly RunInfo[],
  rewound: ReadonlySet<string>,
): boolean {
  const { runId, status } = tries.at(-1) as RunInfo;
  if (type === "send") return !rewound.has(runId) || dropped.length > 0;
  if (rewound.has(runId)) return false;
  if (rewound.has(answer)) return true;
  if (dropped.some((turn) => turn.runId !== runId)) return false;
  // A second click on "regenerate" sends the very same request, so that is a repeat only while its answer is being written.
  if (type === "regenerate") return tries.length > 1 && isGoing(status);
  return type === "unmarked" || status !== "cancelled";
}
