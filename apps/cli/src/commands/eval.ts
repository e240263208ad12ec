import { resolve } from "node:path";
import { BelayError } from "@agent/contracts";
import { assertShared, compared, type Report, readBaseline, readDataset, runEval } from "@agent/interface/host";
import { exitCodes } from "../exit-codes.ts";
import { firstAgent, type Invocation } from "../invocation.ts";
import { htmlReport } from "../render/eval-html.ts";
import { junitReport } from "../render/eval-junit.ts";
import { reportText } from "../render/eval-text.ts";
import { progressBar } from "../render/progress-bar.ts";
import { assertReplaceable, type OutputKind, writeFile } from "../write-file.ts";

export type EvalFlags = {
  agent?: string;
  model?: string;
  judge?: string;
  repeats: number;
  concurrency: number;
  writes: "mock" | "refuse";
  allowWrites?: string[];
  baseline?: string;
  tolerance?: number;
  minRate?: number;
  encoding?: string;
  fresh?: boolean;
  out?: string;
  junit?: string;
  html?: string;
};

export async function evaluate(invocation: Invocation, file: string, flags: EvalFlags): Promise<number> {
  const { terminal } = invocation;
  const { model, judge, repeats, concurrency, baseline: against, fresh = false } = flags;
  if (flags.tolerance !== undefined && against === undefined)
    terminal.progress("--tolerance has no effect without --baseline. --min-rate sets the least success rate.");
  const datasetPath = resolve(file);
  const outputs = outputsOf(flags, [datasetPath, invocation.configPath()]);
  // The config is loaded first, since the modules that the data set names may need variables from its .env.
  const config = await invocation.config({ model });
  const dataset = await readDataset(datasetPath, flags.encoding);
  const saved = against === undefined ? undefined : readBaseline(against);
  if (against && saved) assertShared(dataset.tasks, saved, against);
  const other = against && !saved ? await invocation.config({}, against) : undefined;

  let store = "";
  const finishes: (() => void)[] = [];
  const run = (options: typeof config, configPath: string, subject: unknown, label: string): Promise<Report> =>
    runEval({
      ...{ dataset, datasetPath, config: options, configPath, subject, judge, repeats, concurrency, fresh },
      agent: flags.agent ?? firstAgent(options),
      judgeAs: options === config ? undefined : { config, agent: flags.agent ?? firstAgent(config) },
      writes: { others: flags.writes, allowed: flags.allowWrites ?? [] },
      onOpen(opened) {
        store = opened.store;
        invocation.onClose = opened.close;
        if (opened.isResumed)
          terminal.progress("Going on from where the last evaluation was cut off. --fresh starts over.");
      },
      onEnd: (finish) => finishes.push(finish),
      onProgress: progressBar(terminal, label),
    });
  const baseline = other
    ? await run(other, resolve(against ?? ""), ["baseline", resolve(against ?? "")], "baseline")
    : saved;
  if (other && baseline) assertShared(dataset.tasks, baseline, against ?? "");
  const own = await run(config, invocation.configPath(), [invocation.configPath(), model, invocation.profile], "runs");
  const report = baseline ? compared(own, baseline, against ?? "", flags.tolerance ?? 0) : own;

  terminal.result(report, reportText(report));
  const failed = report.tasks.flatMap(({ trials }) => trials).find(({ pass }) => !pass);
  if (failed) terminal.progress(`To see a run: ${invocation.suggestFor(`sqlite:${store}`, "show", failed.runId)}`);
  for (const { path, kind, render } of outputs) writeFile(path, kind, render(report));
  for (const finish of finishes) finish();
  const isTooLow = report.summary.successRate < (flags.minRate ?? (baseline ? 0 : 1));
  return isTooLow || report.comparison?.isRegression ? exitCodes.failed : exitCodes.done;
}

type Output = { path: string; kind: OutputKind; render(report: Report): string };

/**
 * The reports to write. A path that would overwrite another kind of file is refused now, before any run is paid for.
 */
function outputsOf({ out = "", junit = "", html = "" }: EvalFlags, inputs: readonly string[]): Output[] {
  const all: Output[] = [
    { path: out, kind: "report", render: (report) => `${JSON.stringify(report, null, 2)}\n` },
    { path: junit, kind: "junit", render: junitReport },
    { path: html, kind: "html", render: htmlReport },
  ];
  const outputs = all.filter(({ path }) => path !== "");
  const taken = new Set(inputs);
  for (const { path, kind } of outputs) {
    if (taken.has(resolve(path)))
      throw new BelayError("usage", `The report would replace ${path}. Give each report a file of its own.`);
    assertReplaceable(path, kind);
    taken.add(resolve(path));
  }
  return outputs;
}
