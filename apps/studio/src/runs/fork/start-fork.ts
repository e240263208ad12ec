import type { RunInfo } from "@agent/contracts";
import { address, post } from "../../api/client.ts";
import { newRunId } from "../../api/new-run-id.ts";

type ForkRequest = { at: number; child?: string; input?: string; model?: string; instructions?: string };

/** The ids of the forks that were asked for and never confirmed, by their requests. They outlive the dialog. */
const unconfirmed = new Map<string, string>();

/** Asking again after a failure reuses the fork's id, so a lost response cannot lead to a second fork. */
export async function startFork(source: string, request: ForkRequest): Promise<RunInfo> {
  const what = JSON.stringify([source, request]);
  const runId = unconfirmed.get(what) ?? newRunId();
  unconfirmed.set(what, runId);
  const fork = await post<RunInfo>(address(["runs", source, "fork"]), { ...request, runId });
  unconfirmed.delete(what);
  return fork;
}
