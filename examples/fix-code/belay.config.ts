import { cpSync } from "node:fs";
import { agent, builtins, evaluators, type RuntimeOptions, reflect } from "belay-agent";
import { script } from "./script.ts";

// The agent works on a copy. Delete it to start again.
cpSync(new URL("project", import.meta.url), new URL(".belay/project", import.meta.url), {
  recursive: true,
  force: false,
});

const coder = agent({
  name: "coder",
  model: "auto",
  instructions:
    "You fix JavaScript. Read the file, change it with the tools, and then say in one sentence what you changed.",
  // The tests are outside its root, so it cannot pass them by changing them.
  tools: [builtins.files({ root: ".belay/project/src" })],
  approvals: { write_file: false, edit_file: false },
});

const fixer = reflect(coder, {
  name: "fixer",
  evaluators: [evaluators.command({ root: ".belay/project", command: "node checks.mjs", readOnly: true })],
  repeatable: ["write_file", "edit_file"],
});

export default { agents: [fixer], profiles: { script: { model: script } } } satisfies RuntimeOptions;
