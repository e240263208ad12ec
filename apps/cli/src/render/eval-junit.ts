import { outputText } from "@agent/contracts";
import type { Report } from "@agent/interface/host";
import { markup } from "./markup.ts";
import { brief } from "./text.ts";

/** One test case for each run. */
export function junitReport({ dataset, agent, at, summary, tasks }: Report): string {
  const seconds = (ms: number): string => (ms / 1000).toFixed(3);
  const cases = tasks.flatMap(({ id, line, input, trials }) =>
    trials.map(({ pass, problems, durationMs, output }, index) => {
      const name = `${id}${trials.length > 1 ? ` (${index + 1})` : ""}: ${brief(input, 80)}`;
      const failure =
        !pass &&
        markup`<failure message="${brief(problems[0] ?? "")}">${[`Line ${line}:`, ...problems].join("\n")}</failure>`;
      const said = output !== undefined && markup`<system-out>${outputText(output)}</system-out>`;
      return markup`    <testcase classname="${agent}" name="${name}" time="${seconds(durationMs)}">${failure}${said}</testcase>\n`;
    }),
  );
  const time = seconds(tasks.flatMap(({ trials }) => trials).reduce((sum, { durationMs }) => sum + durationMs, 0));
  const counts = markup`tests="${summary.trials}" failures="${summary.trials - summary.passed}" errors="0" time="${time}"`;
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="belay eval" ${counts}>
  <testsuite name="${dataset}" timestamp="${at.slice(0, 19)}" ${counts}>
${cases}  </testsuite>
</testsuites>
`.text;
}
