import type { Command } from "commander";
import { addMemory, consolidate, forgetMemories, ingest, listMemories, searchMemories } from "./commands/memory.ts";
import { listSessions, pruneSessions, removeSession, showSession } from "./commands/sessions.ts";
import { age, count, share, withModel, withPaging } from "./flags.ts";
import type { Invocation } from "./invocation.ts";

export type Choose = (perform: (invocation: Invocation) => Promise<number>) => void;

export function addSessionCommands(program: Command, choose: Choose): void {
  const sessions = program.command("sessions").description("list, read, clear, delete and prune conversations");
  withPaging(sessions.command("list", { isDefault: true }).description("list them, newest first"))
    .option("--scope <id>", "only this scope's")
    .action((flags) => choose((invocation) => listSessions(invocation, flags)));
  sessions
    .command("show <session>")
    .description("print the whole conversation")
    .option("--artifact <id>", "print this long result instead")
    .action((id, flags) => choose((invocation) => showSession(invocation, id, flags)));
  sessions
    .command("clear <session>")
    .description("have its next run start afresh; its journal stays")
    .action((id) => choose((invocation) => removeSession(invocation, id, "cleared")));
  sessions
    .command("delete <session>")
    .description("remove all of it")
    .action((id) => choose((invocation) => removeSession(invocation, id, "deleted")));
  sessions
    .command("prune")
    .description("delete those that have been still for a time, and wait for nothing")
    .requiredOption("--older-than <age>", "such as 30d or 12h", age)
    .option("--scope <id>", "only this scope's")
    .option("--dry-run", "only list them")
    .action((flags) => choose((invocation) => pruneSessions(invocation, flags)));
}

export function addMemoryCommands(program: Command, choose: Choose): void {
  const memory = program.command("memory").description("list, search, add to and forget long-term memory");
  const scoped = (name: string, description: string, isDefault = false): Command =>
    memory
      .command(name, { isDefault })
      .description(description)
      .option("--scope <id>", "whose memory (default: that of runs with no scope)");
  withPaging(scoped("list", "list memories, newest first", true))
    .option("--source <name>", "only those from this file")
    .action((flags) => choose((invocation) => listMemories(invocation, flags)));
  scoped("search <words...>", "find memories, best first")
    .option("--max <count>", "how many to list", count, 10)
    .action((words, flags) => choose((invocation) => searchMemories(invocation, words, flags)));
  scoped("add <text...>", "store one fact")
    .option("--key <topic>", "replace the fact that has this key")
    .option("--importance <share>", "from 0 to 1 (default: 0.5)", share)
    .action((words, flags) => choose((invocation) => addMemory(invocation, words, flags)));
  scoped("forget [ids...]", "remove memories")
    .option("--below <importance>", "all whose importance has fallen below this", share)
    .option("--source <name>", "all from this file")
    .action((ids, flags) => choose((invocation) => forgetMemories(invocation, ids, flags)));
  scoped("ingest <paths...>", "store text and Markdown files, or folders of them, in place of their earlier chunks")
    .option("--importance <share>", "from 0 to 1 (default: 0.5)", share)
    .action((paths, flags) => choose((invocation) => ingest(invocation, paths, flags)));
  withModel(memory.command("consolidate <session>").description("distil a conversation into its scope's memory"))
    .option("--agent <name>", "default: that of its latest run")
    .action((id, flags) => choose((invocation) => consolidate(invocation, id, flags)));
}
