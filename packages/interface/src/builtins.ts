import { askPerson } from "@agent/capability-tools";

/** Tools that ship with Belay. What each function returns goes straight into an agent's `tools`. */
export const builtins = { askPerson };
