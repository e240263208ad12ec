import { type Command, Option } from "commander";
import type { Deferred } from "./action.ts";
import { evaluate } from "./commands/eval.ts";
import { exportRun, fork, importRun, replay } from "./commands/recordings.ts";
import { show } from "./commands/show.ts";
import { stats } from "./commands/stats.ts";
import { verify } from "./commands/verify.ts";
import { age, count, names, share, withModel } from "./flags.ts";

/** The commands that explain, verify, replay and evaluate runs. */
export function addRecordCommands(program: Command, deferred: Deferred): void {
  program
    .command("show <run>")
    .description("print a run as a tree")
    .option("--full", "cut no text short")
    .option("--request <step>", "print exactly what the model was given in this step", count)
    .option("--child <run>", "with --request, the child run whose step it is")
    .action(deferred(show));
  program
    .command("stats")
    .description("print totals by agent, model and tool")
    .option("--since <age>", "only runs from the last 7d, 12h and so on", age)
    .option("--agent <name>", "only this agent's top-level runs")
    .option("--scope <id>", "only this scope's")
    .option("--user <id>", "only this user's")
    .option("--session <id>", "only this session's")
    .option("--sample <runs>", "read only this many journals, and count the other runs from the index", count)
    .action(deferred(stats));
  program
    .command("verify")
    .description("check the store, and list what is damaged; exits 1 if anything is")
    .option("--repair", "rebuild damaged index rows and snapshots from the journals")
    .option("--scope <id>", "only this scope's sessions")
    .option("--session <id>", "only this session")
    .action(deferred(verify));
  withModel(program.command("replay <run>").description("walk a run, or an exported file, calling no model or tool"))
    .option("--check", "hold today's code and config against it; exits 1 at the first difference")
    .action(deferred(replay));
  withModel(program.command("fork <run>").description("go on from one of its steps, as a new run"))
    .requiredOption("--at <step>", "keep the steps before this one, counted from 1", count)
    .option("--child <run>", "fork this child of it, by itself")
    .option("--input <text>", "at step 1 it replaces the input, and later it follows the kept steps")
    .addOption(new Option("--prompt <text>", "instructions in place of the agent's").conflicts("promptFile"))
    .option("--prompt-file <file>", "the same, from a file")
    .option("--run-id <id>", "the fork's id; giving it again returns the same fork")
    .action(deferred(fork));
  program
    .command("export <run>")
    .description("write a redacted recording of a run")
    .option("-o, --out <file>", "default: standard output")
    .option("--keep-personal-data", "take out only credentials")
    .action(deferred(exportRun));
  program.command("import <file>").description("load a recording, to read or fork it").action(deferred(importRun));
  withModel(program.command("eval <dataset>").description("run a data set of tasks: JSON Lines, CSV or YAML"))
    .option("--agent <name>", "default: the config's first")
    .option("--repeats <count>", "runs of each task", count, 1)
    .option("--concurrency <count>", "runs at a time", count, 4)
    .addOption(
      new Option("--writes <what>", "what becomes of calls that are not reads")
        .choices(["mock", "refuse"])
        .default("mock"),
    )
    .option("--allow-writes <names>", 'the tools that really run, with commas between them, or "*"', names)
    .option("--judge <model>", "judges by rubrics (default: the agent's model)")
    .option("--baseline <file>", "a saved report, or another config to run; exits 1 on a regression")
    .option("--tolerance <share>", "how far the success rate may fall below the baseline's (default: 0)", share)
    .option("--min-rate <share>", "exit 1 below this success rate (default: 1, or 0 with a baseline)", share)
    .option("--encoding <name>", "of a data set that is not UTF-8 or UTF-16, as in gbk")
    .option("--fresh", "start over, even if the last evaluation was cut off")
    .option("-o, --out <file>", "write the report as JSON")
    .option("--junit <file>", "write it as JUnit XML")
    .option("--html <file>", "write it as a page with charts")
    .action(deferred(evaluate));
}
