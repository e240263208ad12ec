import { BelayError } from "@agent/contracts";
import { version } from "@agent/interface/host";
import { Command, type CommanderError, Option } from "commander";
import type { Deferred, Perform } from "./action.ts";
import { commandName } from "./command-name.ts";
import { approve, deny, reply, resolve } from "./commands/answer.ts";
import { chat } from "./commands/chat.ts";
import { check } from "./commands/check.ts";
import { cancel, resume } from "./commands/continue.ts";
import { erase, once } from "./commands/erase.ts";
import { init } from "./commands/init.ts";
import { runs } from "./commands/inspect.ts";
import { migrate } from "./commands/migrate.ts";
import { run } from "./commands/run.ts";
import { mcp, serve, worker } from "./commands/serve.ts";
import { json, port, user, withAnswerFlags, withLimit, withListFlags, withModel, withRunFlags } from "./flags.ts";
import { addInboxCommands } from "./inbox-commands.ts";
import type { CommonFlags } from "./invocation.ts";
import { addRecordCommands } from "./record-commands.ts";
import { addMemoryCommands, addSessionCommands } from "./subcommands.ts";

/** A parsed command line, ready to carry out. */
export type Request = { flags: CommonFlags; perform: Perform };

/** Undefined when there was only help or the version to print. Throws `usage` for a wrong command line. */
export function parseCommandLine(argv: readonly string[]): Request | undefined {
  let perform: Perform | undefined;
  const deferred: Deferred = (chosen) => {
    return (...args) => {
      perform = (invocation) => chosen(invocation, ...args);
    };
  };
  const program = new Command("belay")
    .description(
      "Durable LLM agents. Exit codes: 0 done, 1 failed or refused, 2 bad usage or config, 3 paused, 130 cancelled.",
    )
    .version(version)
    .option("--config <file>", "belay.config.ts or belay.yaml (default: the one in this folder)")
    .option(
      "--store <address>",
      "memory, sqlite:<path> or postgres://... (default: the config's, else sqlite:.belay/belay.db)",
    )
    .option("--profile <name>", "development, test, production or one of the config's")
    .option("--json", "print one JSON value")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError() {} });

  withRunFlags(program.command("run").description("give an agent one input"))
    .argument("<input...>", "the input, or - to read it from standard input")
    .option("--run-id <id>", "repeating the command with this id continues the run instead of starting another")
    .action(deferred(run));
  withRunFlags(program.command("chat").description("talk with an agent")).action(deferred(chat));
  withListFlags(program.command("runs").description("list runs, newest first"))
    .option("--status <status>", "only queued, running, paused, done, failed or cancelled ones")
    .option("--search <text>", "only those with all of these words in their input or answer")
    .option("--since <time>", "only those started from then on: an age such as 7d, a date, or an ISO time")
    .option("--until <time>", "only those started before then, or up to the end of that date")
    .action(deferred(runs));
  withLimit(withModel(program.command("resume <run>").description("continue a crashed or failed run"))).action(
    deferred(resume),
  );
  program.command("cancel <run>").description("stop a run").action(deferred(cancel));
  addInboxCommands(program, deferred);
  withAnswerFlags(program.command("approve <interrupt>").description("let a call run, and continue its run"))
    .option("--input <json>", "all of the arguments to run it with, in place of the model's", json)
    .action(deferred(approve));
  withAnswerFlags(program.command("deny <interrupt>").description("refuse a call, and continue its run"))
    .option("--reason <text>", "what the model is told")
    .action(deferred(deny));
  withAnswerFlags(program.command("reply <interrupt>").description("answer a question, and continue its run"))
    .argument("<reply...>", "text, JSON where the question's schema asks for it, or - to read standard input")
    .action(deferred(reply));
  withAnswerFlags(
    program.command("resolve <interrupt>").description("say whether a write happened, and continue its run"),
  )
    .option("--happened", "it took effect, and is not run again")
    .option("--not-happened", "it did not, and is run again")
    .option("--output <text>", "with --happened, the result to give the model")
    .action(deferred(resolve));
  withModel(program.command("serve").description("put the agents behind HTTP, with the Studio"))
    .option("--host <address>", "any but loopback needs keys", "127.0.0.1")
    .addOption(new Option("--port <number>", "0 picks a free one").env("PORT").argParser(port).default(7420))
    .option("--no-worker", "leave the runs to belay worker")
    .action(deferred(serve));
  withModel(program.command("worker").description("carry out the store's runs and deadlines"))
    .option("--host <address>", "with --port; any but loopback needs keys (default: 127.0.0.1)")
    .option("--port <number>", "serve /metrics and /healthz there", port)
    .action(deferred(worker));
  withModel(program.command("mcp").description("offer the agents as MCP tools, on standard input and output"))
    .option("--scope <id>", "the tenant that its runs belong to")
    .option("--user <id|json>", "who its runs are for", user)
    .action(deferred(mcp));
  program
    .command("migrate")
    .description("copy a SQLite store into an empty PostgreSQL database, and verify the copy")
    .option("--from <address>", "sqlite:<path> (default: the store, or else .belay/belay.db)")
    .option("--to <url>", "postgres://... (default: the store)")
    .action(deferred(migrate));
  addRecordCommands(program, deferred);
  addSessionCommands(program, deferred);
  addMemoryCommands(program, deferred);
  program
    .command("erase")
    .description("remove a user's or a scope's sessions and memories, for good")
    .option("--scope <id>", "the scope to erase, or the one that the user is in", once)
    .option("--user <id>", "only this user's", once)
    .option("--unscoped", "in place of --scope, for a user whose runs have none")
    .action(deferred(erase));
  program
    .command("check")
    .description("say what this config would mean for each unfinished run; exits 1 if any is affected")
    .action(deferred(check));
  program.command("init [folder]").description("write a small project").action(deferred(init));

  throwInsteadOfExit(program);
  try {
    program.parse(argv, { from: "user" });
  } catch (error) {
    if ((error as Partial<CommanderError>).exitCode === 0) return undefined;
    throw error;
  }
  return perform && { flags: program.opts(), perform };
}

/**
 * Makes commander throw instead of exiting. `words` are the subcommand's names, so that an error can point to the right
 * help.
 */
function throwInsteadOfExit(command: Command, words: readonly string[] = []): void {
  command.exitOverride((error) => {
    throw error.exitCode === 0 ? error : usageError(error, command, words);
  });
  for (const one of command.commands) throwInsteadOfExit(one, [...words, one.name()]);
}

function usageError({ code, message }: CommanderError, command: Command, words: readonly string[]): BelayError {
  const refusal = (problem: string, help: readonly string[]): BelayError => {
    // Commander's message repeats what was typed, which can be a store's URL with its password.
    const shown = problem.replace(/(:\/\/[^:/]*):\S*@/g, "$1@");
    return new BelayError("usage", `${shown}. See: ${[commandName(), ...help, "--help"].join(" ")}`);
  };
  if (code === "commander.help") return refusal("name a command", words);
  // Commander passes an unknown subcommand to the group's default command, which then reports an extra argument.
  if (code === "commander.excessArguments" && command.parent?.args[0] !== command.name())
    return refusal(`unknown command '${command.args[0]}'`, words.slice(0, -1));
  return refusal(message.replace(/^error: |\.$/g, "").replace("\n", " "), words);
}
