import type { Command } from "commander";
import type { Deferred } from "./action.ts";
import { addMemory, consolidate, forgetMemories, ingest, listMemories, searchMemories } from "./commands/memory.ts";
import { rewindSession } from "./commands/rewind.ts";
import { clearSession, deleteSession, listSessions, pruneSessions, showSession } from "./commands/sessions.ts";
import { age, count, share, withModel, withPaging } from "./flags.ts";

export function addSessionCommands(program: Command, deferred: Deferred): void {
  const sessions = program.command("sessions").description("list, read, rewind, clear, delete and prune conversations");
  withPaging(sessions.command("list", { isDefault: true }).description("list them, newest first"))
    .option("--scope <id>", "only this scope's")
    .option("--user <id>", "only those that this user began")
    .action(deferred(listSessions));
  sessions
    .command("show <session>")
    .description("print the whole conversation")
    .option("--artifact <id>", "print this long result instead")
    .action(deferred(showSession));
  sessions
    .command("rewind <session>")
    .description("take back a run and all later ones; the model forgets their words, and is told of their writes")
    .requiredOption("--before <run>", "the first run to take back")
    .action(deferred(rewindSession));
  sessions
    .command("clear <session>")
    .description("have its next run start afresh; its journal stays")
    .action(deferred(clearSession));
  sessions.command("delete <session>").description("remove all of it").action(deferred(deleteSession));
  sessions
    .command("prune")
    .description("delete those that have been still for a time, and wait for nothing")
    .requiredOption("--older-than <age>", "such as 30d or 12h", age)
    .option("--scope <id>", "only this scope's")
    .option("--dry-run", "only list them")
    .action(deferred(pruneSessions));
}

export function addMemoryCommands(program: Command, deferred: Deferred): void {
  const memory = program.command("memory").description("list, search, add to and forget long-term memory");
  const scoped = (name: string, description: string, isDefault = false): Command =>
    memory
      .command(name, { isDefault })
      .description(description)
      .option("--scope <id>", "whose memory (default: that of runs with no scope)")
      .option("--user <id>", "the memory of this user within the scope");
  withPaging(scoped("list", "list memories, newest first", true))
    .option("--source <name>", "only those from this file")
    .action(deferred(listMemories));
  scoped("search <words...>", "find memories, best first")
    .option("--max <count>", "how many to list", count, 10)
    .action(deferred(searchMemories));
  scoped("add <text...>", "store one fact")
    .option("--key <topic>", "replace the fact that has this key")
    .option("--importance <share>", "from 0 to 1 (default: 0.5)", share)
    .action(deferred(addMemory));
  scoped("forget [ids...]", "remove memories")
    .option("--below <importance>", "all whose importance has fallen below this", share)
    .option("--source <name>", "all from this file")
    .action(deferred(forgetMemories));
  scoped(
    "ingest <paths...>",
    "store text, Markdown and HTML files, or folders of them, in place of their earlier chunks",
  )
    .option("--importance <share>", "from 0 to 1 (default: 0.5)", share)
    .action(deferred(ingest));
  withModel(
    memory.command("consolidate <session>").description("distil a conversation into the memory of its user or scope"),
  )
    .option("--agent <name>", "default: that of its latest run")
    .action(deferred(consolidate));
}
