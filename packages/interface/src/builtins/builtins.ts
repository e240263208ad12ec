import { askPerson, boardTools } from "@agent/capability-tools";
import { calculator, fetchUrl, files, webSearch } from "./everyday.ts";
import { runCode, shell } from "./sandboxed.ts";

/** Tools that ship with Belay. What each function returns goes straight into an agent's `tools`. */
export const builtins = { askPerson, calculator, files, fetchUrl, webSearch, runCode, shell, board: boardTools };
