import type { Store } from "@agent/contracts";
import { decode } from "./codec.ts";
import type { RunRecord } from "./index-rows.ts";
import { readEvents } from "./pages.ts";

/** Whether the run began with this agent, or was handed to it at some point. Its children's agents do not count. */
export async function hadAgent(store: Store, record: RunRecord, agent: string): Promise<boolean> {
  const { info, agents } = record;
  if (info.agent === agent) return true;
  if (agents) return agents.includes(agent);
  // An earlier release stored this row, with only the latest agent. A handoff is a tool call, so without one that is all.
  return info.usage.toolCalls > 0 && (await agentsInJournal(store, record)).includes(agent);
}

async function agentsInJournal(store: Store, { info, firstSeq, seq: until }: RunRecord): Promise<string[]> {
  const { session, runId } = info;
  const agents: string[] = [];
  await readEvents(store, session, { after: firstSeq - 1, until }, (text, seq) => {
    if (seq > firstSeq && !text.includes('"run.handed"')) return;
    const event = decode(text, { session, seq });
    if (event?.run === runId && (event.type === "run.queued" || event.type === "run.handed")) agents.push(event.agent);
  });
  return agents;
}
