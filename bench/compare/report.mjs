// A measure's report: a table of the contenders, then a verdict on each target.

/** Three significant digits, but all of a whole number's. */
export function figure(value) {
  if (!Number.isFinite(value)) return "";
  return value.toLocaleString(
    "en",
    Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 },
  );
}

export const times = (ratio) => (Number.isFinite(ratio) ? `${figure(ratio)}x` : "");

/** One contender's figure, or undefined if it did not run or failed. */
export const of = (results, name, key) => results.find((result) => result.name === name)?.[key];

/** The lowest figure among the peers. If one of them failed, the best is not known. */
export function bestPeer(results, key) {
  const peers = results.filter(({ isPeer }) => isPeer);
  return peers.length === 0 ? undefined : Math.min(...peers.map((peer) => peer[key]));
}

function verdict(what, value, unit, target, isMet) {
  if (!Number.isFinite(value)) return `not judged  ${what} (target: ${target}${unit})`;
  return `${isMet ? "met        " : "MISSED     "} ${what}: ${figure(value)}${unit} (target: ${target}${unit})`;
}

export const atMost = (limit, unit, what, value) => verdict(what, value, unit, `at most ${limit}`, value <= limit);
export const under = (limit, unit, what, value) => verdict(what, value, unit, `under ${limit}`, value < limit);
export const holds = (what, isMet) =>
  `${isMet === undefined ? "not judged " : isMet ? "met        " : "MISSED     "} ${what}`;

/** `columns` maps a heading to the function that gives a result's cell. The table is also Markdown. */
export function report(title, results, columns, verdicts = []) {
  const cell = (value) => (typeof value === "number" ? figure(value) : (value ?? ""));
  const rows = [
    ["", ...Object.keys(columns)],
    ...results.map((result) => [
      result.name,
      ...Object.values(columns).map((column) => (result.error === undefined ? cell(column(result)) : "failed")),
    ]),
  ];
  const widths = rows[0].map((_, at) => Math.max(...rows.map((row) => row[at].length)));
  const [head, ...body] = rows.map((row) => `| ${row.map((text, at) => text.padEnd(widths[at])).join(" | ")} |`);
  const rule = `|${widths.map((width) => "-".repeat(width + 2)).join("|")}|`;
  const failures = results
    .filter(({ error }) => error !== undefined)
    .map(({ name, error }) => `FAILED      ${name}: ${error}`);
  return [title, head, rule, ...body, ...failures, ...verdicts].join("\n");
}

/** The columns for a figure, and for its ratios to the bare loop's and the best peer's. */
export const compared = (results, heading, key) => ({
  [heading]: (result) => result[key],
  "To bare": (result) => times(result[key] / of(results, "bare", key)),
  "To best peer": (result) => times(result[key] / bestPeer(results, key)),
});
