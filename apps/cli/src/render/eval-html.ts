import { outputText } from "@agent/contracts";
import { passRate, percent, type Report, type Summary, type TaskResult } from "@agent/interface/host";
import { byTag, comparisonLines } from "./eval-text.ts";
import { Markup, markup } from "./markup.ts";
import { brief, counted, duration } from "./text.ts";

const style = new Markup(`
:root { color-scheme: light dark; --line: #8884; --bar: #3b76d9; --good: light-dark(#17743c, #5fd18b); --bad: light-dark(#b3261e, #ff8a80); }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { margin: 0; } h2 { font-size: 1.05rem; margin: 1.5rem 0 .5rem; } small, .quiet { opacity: .75; }
.grid { display: grid; gap: .75rem 1.5rem; grid-template-columns: repeat(auto-fit, minmax(min(100%, var(--least)), 1fr)); }
.figure, details, .warning { border: 1px solid var(--line); border-radius: .5rem; padding: .5rem .8rem; margin: .35rem 0; }
.figure b { display: block; font-size: 1.5rem; } .warning { border-color: #c98a00; }
.good { color: var(--good); } .bad { color: var(--bad); } summary { cursor: pointer; }
pre { white-space: pre-wrap; margin: .3rem 0; padding: .4rem .6rem; background: #8881; border-radius: .3rem; }
svg { width: 100%; font-size: 12px; fill: currentColor; } rect { fill: var(--bar); } line { stroke: currentColor; }`);

/** `share` is the bar's length from 0 to 1, and `range` an interval to draw on it. */
type Bar = { label: string; share: number; value: string; range?: [number, number] };

/** An evaluation's report as a single HTML file, with no script and no external resource. */
export function htmlReport(report: Report): string {
  const { dataset, agent, at, summary, comparison, tasks, warnings, modelVersions } = report;
  const trials = tasks.flatMap((task) => task.trials);
  const steps = trials.map((trial) => trial.steps);
  const times = trials.map((trial) => trial.durationMs);
  const tokens = trials.map(({ usage }) => usage.inputTokens + usage.outputTokens);
  const rate = (label: string, { successRate, interval }: Summary): Bar => ({
    label,
    share: successRate,
    value: percent(successRate),
    range: interval,
  });
  const rates = [
    rate("all tasks", summary),
    ...(comparison ? [rate("baseline", comparison.baseline)] : []),
    ...byTag(tasks).map(([tag, own]) => rate(tag, own)),
  ];
  const figure = (label: string, value: string, note: string): Markup =>
    markup`<div class="figure">${label}<b>${value}</b><small>${note}</small></div>`;
  const models = Object.entries(modelVersions).map(([model, versions]) => `, ${model} (${versions.join(", ")})`);
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="generator" content="belay eval"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${agent} on ${dataset}</title><style>${style}</style></head><body>
<h1>${agent} on ${dataset}</h1>
<p class="quiet">${at.slice(0, 16).replace("T", " ")} UTC, ${counted(summary.tasks, "task")}, ${counted(summary.trials, "run")}${models}</p>
${warnings.map((warning) => markup`<p class="warning">${warning}</p>`)}
<div class="grid" style="--least: 9rem">
${figure("Success", percent(summary.successRate), `95% interval ${summary.interval.map(percent).join(" to ")}`)}
${figure("Steps", summary.meanSteps.toFixed(1), "a run, on average")}
${figure("Tokens", String(summary.inputTokens + summary.outputTokens), `${summary.inputTokens} in, ${summary.outputTokens} out`)}
${figure("Cost", summary.costUsd === null ? "unknown" : `$${summary.costUsd.toFixed(4)}`, "of all runs")}
</div>
${comparisonLines(report).map((line, index) => markup`<p class="${index !== 1 ? "" : comparison?.isRegression ? "bad" : "good"}">${line}</p>`)}
<div class="grid" style="--least: 24rem">
${chart("Success rate, with its 95% interval", rates)}
${chart("Runs by steps", histogram(steps, String))}
${chart("Runs by time", histogram(times, duration))}
${chart("Runs by tokens", histogram(tokens, String))}
</div>
<h2>Tasks, failures first</h2>
${tasks.toSorted((a, b) => passRate(a) - passRate(b)).map(taskDetails)}
</body></html>
`.text;
}

function chart(title: string, bars: readonly Bar[]): Markup {
  const x = (share: number): string => (130 + share * 270).toFixed(1);
  const rows = bars.map(({ label, share, value, range }, index) => {
    const y = index * 26 + 13;
    const whisker = range && markup`<line x1="${x(range[0])}" x2="${x(range[1])}" y1="${y}" y2="${y}"/>`;
    return markup`<text x="122" y="${y + 4}" text-anchor="end">${brief(label, 20)}</text><rect x="130" y="${y - 8}" width="${(share * 270).toFixed(1)}" height="16" rx="2"/>${whisker}<text x="408" y="${y + 4}">${value}</text>`;
  });
  const description = bars.map(({ label, value }) => `${label}: ${value}`).join("; ");
  return markup`<section><h2>${title}</h2><svg viewBox="0 0 460 ${bars.length * 26}" role="img" aria-label="${description}">${rows}</svg></section>`;
}

/** The values counted in up to six ranges of equal width. */
function histogram(values: readonly number[], show: (value: number) => string): Bar[] {
  const [least, most] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  const width = Math.ceil((most - least + 1) / 6);
  const counts = Array.from(
    { length: Math.floor((most - least) / width) + 1 },
    (_, at) => values.filter((value) => Math.floor((value - least) / width) === at).length,
  );
  return counts.map((count, at) => {
    const from = least + at * width;
    return {
      label: width === 1 ? show(from) : `${show(from)} to ${show(from + width - 1)}`,
      share: count / Math.max(...counts),
      value: String(count),
    };
  });
}

function taskDetails(task: TaskResult): Markup {
  const { id, line, input, trials } = task;
  const runs = trials.map(
    ({ runId, status, steps, durationMs, problems, calls, output }) => markup`
<p class="quiet">${runId}: ${status}, ${counted(steps, "step")}, ${duration(durationMs)}</p>
${problems.map((problem) => markup`<p class="bad">${problem}</p>`)}
${calls.map((call) => markup`<pre>→ ${call.tool} ${JSON.stringify(call.input)}\n← ${brief(call.output ?? call.status, 500)}</pre>`)}
${output !== undefined && markup`<pre>${outputText(output)}</pre>`}`,
  );
  const verdict = markup`<b class="${passRate(task) === 1 ? "good" : "bad"}">${trials.filter(({ pass }) => pass).length}/${trials.length}</b>`;
  return markup`<details><summary>${verdict} ${brief(input, 100)} <small>${id}, line ${line}</small></summary><pre>${input}</pre>${runs}</details>\n`;
}
