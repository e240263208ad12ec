import { type Command, Option } from "commander";
import type { Deferred } from "./action.ts";
import { answers } from "./commands/answers.ts";
import { pending } from "./commands/inspect.ts";
import { withListFlags } from "./flags.ts";

/** The commands that list interrupts. */
export function addInboxCommands(program: Command, deferred: Deferred): void {
  const types = ["approve", "deny", "reply", "happened", "not-happened"];
  withFilters(program.command("pending").description("list what is waiting for a person")).action(deferred(pending));
  withFilters(program.command("answers").description("list who answered what, and what came of it, the latest first"))
    .addOption(new Option("--answer <type>", "only answers of this type").choices(types))
    .option("--by <name>", "only this person's answers")
    .action(deferred(answers));
}

function withFilters(command: Command): Command {
  return withListFlags(command)
    .option("--search <text>", "only those that hold each of these words")
    .addOption(
      new Option("--kind <kind>", "only those of this kind").choices(["approval", "question", "unknown-outcome"]),
    )
    .option("--tool <name>", "only those about this tool")
    .option("--agent <name>", "only those of this agent's top-level runs");
}
