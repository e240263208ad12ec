import { BelayError, type Json, messageOf } from "@agent/contracts";
import { parseExact, version } from "@agent/interface/host";
import { Command, InvalidArgumentError } from "commander";
import { approve, deny, reply, resolve } from "./commands/answer.ts";
import { chat } from "./commands/chat.ts";
import { check } from "./commands/check.ts";
import { cancel, resume } from "./commands/continue.ts";
import { init } from "./commands/init.ts";
import { pending, runs, show } from "./commands/inspect.ts";
import { run } from "./commands/run.ts";
import type { CommonFlags, Invocation } from "./invocation.ts";

/** A parsed command line, ready to carry out. `perform` gives the exit code. */
export type Request = { flags: CommonFlags; perform(invocation: Invocation): Promise<number> };

/** Undefined when there was only help or the version to print. Throws `usage` for a wrong command line. */
export function parseCommandLine(argv: readonly string[]): Request | undefined {
  let perform: Request["perform"] | undefined;
  const choose = (chosen: Request["perform"]): void => {
    perform = chosen;
  };
  const program = new Command("belay")
    .description(
      "Durable LLM agents. Exit codes: 0 done, 1 failed or refused, 2 bad usage or config, 3 paused, 130 cancelled.",
    )
    .version(version)
    .option("--config <file>", "belay.config.ts or belay.yaml (default: the one in this folder)")
    .option("--store <address>", "memory or sqlite:<path> (default: the config's, else sqlite:.belay/belay.db)")
    .option("--profile <name>", "development, test, production or one of the config's")
    .option("--json", "print one JSON value")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError() {} })
    .exitOverride();

  withRunFlags(program.command("run").description("give an agent one input"))
    .argument("<input...>", "the input, or - to read it from standard input")
    .option("--run-id <id>", "repeating the command with this id continues the run instead of starting another")
    .action((words, flags) => choose((invocation) => run(invocation, words, flags)));
  withRunFlags(program.command("chat").description("talk with an agent")).action((flags) =>
    choose((invocation) => chat(invocation, flags)),
  );
  withListFlags(program.command("runs").description("list runs, newest first"))
    .option("--status <status>", "only queued, running, paused, done, failed or cancelled ones")
    .action((flags) => choose((invocation) => runs(invocation, flags)));
  program
    .command("show <run>")
    .description("print a run's steps")
    .action((id) => choose((invocation) => show(invocation, id)));
  withLimit(withModel(program.command("resume <run>").description("continue a crashed or failed run"))).action(
    (id, flags) => choose((invocation) => resume(invocation, id, flags)),
  );
  program
    .command("cancel <run>")
    .description("stop a run")
    .action((id) => choose((invocation) => cancel(invocation, id)));
  withListFlags(program.command("pending").description("list what is waiting for a person")).action((flags) =>
    choose((invocation) => pending(invocation, flags)),
  );
  withAnswerFlags(program.command("approve <interrupt>").description("let a call run, and continue its run"))
    .option("--input <json>", "all of the arguments to run it with, in place of the model's", json)
    .action((id, flags) => choose((invocation) => approve(invocation, id, flags)));
  withAnswerFlags(program.command("deny <interrupt>").description("refuse a call, and continue its run"))
    .option("--reason <text>", "what the model is told")
    .action((id, flags) => choose((invocation) => deny(invocation, id, flags)));
  withAnswerFlags(program.command("reply <interrupt>").description("answer a question, and continue its run"))
    .argument("<reply...>", "text, JSON where the question's schema asks for it, or - to read standard input")
    .action((id, words, flags) => choose((invocation) => reply(invocation, id, words, flags)));
  withAnswerFlags(
    program.command("resolve <interrupt>").description("say whether a write happened, and continue its run"),
  )
    .option("--happened", "it took effect, and is not run again")
    .option("--not-happened", "it did not, and is run again")
    .option("--output <text>", "with --happened, the result to give the model")
    .action((id, flags) => choose((invocation) => resolve(invocation, id, flags)));
  program
    .command("check")
    .description("say what this config would mean for each unfinished run; exits 1 if any is affected")
    .action(() => choose(check));
  program
    .command("init [folder]")
    .description("write a small project")
    .action((folder = ".") => choose((invocation) => init(invocation, folder)));

  try {
    program.parse(argv, { from: "user" });
  } catch (error) {
    const { exitCode, code, message } = error as { exitCode?: number; code: string; message: string };
    if (exitCode === undefined) throw error;
    if (exitCode === 0) return undefined;
    const problem =
      code === "commander.help" ? "name a command" : message.replace(/^error: |\.$/g, "").replace("\n", " ");
    throw new BelayError("usage", `${problem}. See: belay --help`);
  }
  return perform && { flags: program.opts(), perform };
}

function withModel(command: Command): Command {
  return command.option("--model <model>", "provider/id, local or auto, in place of the config's");
}

function withAnswerFlags(command: Command): Command {
  return withModel(command).option("--by <name>", "who answers (default: your user name)");
}

function withLimit(command: Command): Command {
  return command.option(
    "--limit <name=N>",
    "steps, modelCalls, tokens, costUsd, durationMs or corrections; can be repeated",
    limit,
  );
}

function withRunFlags(command: Command): Command {
  return withLimit(withModel(command))
    .option("--agent <name>", "default: the config's first")
    .option("--session <id>", "continue this conversation")
    .option("--scope <id>", "the tenant or user that the session belongs to")
    .option("--data <json>", "given to the instructions and the tools", json);
}

function withListFlags(command: Command): Command {
  return command
    .option("--session <id>", "only this session's")
    .option("--scope <id>", "only this scope's")
    .option("--max <count>", "how many to list", count, 100)
    .option("--after <id>", "go on from the last one of an earlier list");
}

/** The runtime checks the name and the number. */
function limit(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^(\w+)=(.+)$/.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError("Write it as in --limit steps=20.");
  return { ...earlier, [name]: value };
}

function count(text: string): number {
  if (/^([1-9]\d{0,3}|10000)$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a number from 1 to 10000.");
}

function json(text: string): Json {
  try {
    return parseExact(text);
  } catch (error) {
    throw new InvalidArgumentError(`${messageOf(error)}. Write JSON, as in '{"orderId":7}'.`);
  }
}
