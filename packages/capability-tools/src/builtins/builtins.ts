import { runCode } from "../sandbox/code/run-code.ts";
import { shell } from "../sandbox/shell/shell.ts";
import { askPerson } from "./ask-person.ts";
import { calculator } from "./calculator/calculator.ts";
import { files } from "./files/file-tools.ts";
import { boardTools } from "./team-tools.ts";
import { fetchUrl } from "./web/fetch-url.ts";
import { webSearch } from "./web/web-search.ts";

/**
 * The tools that ship with Belay. What each function returns goes straight into an agent's `tools`. In `belay.yaml`, list
 * the function's name under `tools`, with its options below it.
 */
export const builtins = { askPerson, calculator, files, fetchUrl, webSearch, runCode, shell, board: boardTools };
