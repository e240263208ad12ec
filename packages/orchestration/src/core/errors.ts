import { BelayError, type TaskError } from "@agent/contracts";

/** The error for an agent that is not configured. `runId` is the stored run that needs it, if there is one. */
export function unknownAgent(name: string, agents: ReadonlyMap<string, unknown>, runId?: string): BelayError {
  const known = agents.size === 0 ? "There are none" : `The agents are: ${[...agents.keys()].join(", ")}`;
  const message =
    runId === undefined
      ? `There is no agent named "${name}". ${known}.`
      : `Run ${runId} needs the agent "${name}", which is not configured. ${known}. Add it, or cancel that run.`;
  return new BelayError("unknown_agent", message);
}

export function unknownRun(id: string): BelayError {
  const message = `This store has no run "${id}". Check the id and the store: belay runs lists them. A child run is reached through its root.`;
  return new BelayError("unknown_run", message);
}

export function closed(): BelayError {
  return new BelayError("closed", "The runtime is closed. Its unfinished runs are stored: resume them from a new one.");
}

export function fenced(session: string): BelayError {
  return new BelayError("fenced", `Another process has taken over session "${session}".`);
}

export function readOnly(session: string): BelayError {
  const message = `Session "${session}" came from a recording, so it can only be read. To go on from it, use belay fork.`;
  return new BelayError("read_only", message);
}

export const cancelledError: TaskError = { class: "fatal", code: "cancelled", message: "Cancelled." };

/** `what` is the part of the session that cannot be read, such as `Artifact a_1`. Nothing else stored can replace it. */
export function lost(what: string, session: string): BelayError {
  const message = `${what} of session "${session}" is damaged or missing. Restore the store from a backup, or delete the session. belay verify lists all that is damaged.`;
  return new BelayError("journal_damaged", message);
}
