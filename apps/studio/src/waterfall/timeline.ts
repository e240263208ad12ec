import type { Row } from "./rows.ts";

/** A stretch of time, in Unix milliseconds. */
export type Span = { from: number; to: number };

export type Timeline = Span & {
  /** Where a time is drawn, from 0 to 1. */
  place(time: number): number;
  /** The reverse of `place`. */
  timeAt(place: number): number;
  /** The waits that are drawn shorter than they were. */
  folds: Span[];
};

/** The time that a row covers. A row that is still under way lasts until `now`. */
export function spanOf({ node, run }: Row, now: number): Span {
  const from = Date.parse(node.type === "call" && node.nodes.length === 0 ? (node.startedAt ?? node.at) : node.at);
  const isOpen =
    (node.type === "call" && node.status === "open") ||
    (node.type === "model" && !node.usage && node.last === run.last) ||
    (node.type === "step" && node.last === run.last) ||
    node.type === "run";
  const until = Date.parse(node.until);
  return { from, to: isOpen && run.status === "running" ? Math.max(now, until) : until };
}

/**
 * Maps times to positions. Long waits are drawn shorter, since an approval that took a day would leave no room for the
 * seconds of work around it.
 */
export function timelineOf(rows: readonly Row[], now: number): Timeline {
  const spans = rows.map((row) => spanOf(row, now));
  const from = spans.reduce((least, span) => Math.min(least, span.from), Number.POSITIVE_INFINITY);
  const to = spans.reduce((most, span) => Math.max(most, span.to), from + 1);
  const work = rows.flatMap((row) => workOf(row, now) ?? []);
  const waits = gapsIn(work, { from, to });
  const workMs = Math.max(1, to - from - totalMs(waits));
  const folds = waits.filter((wait) => wait.to - wait.from > Math.max(1000, workMs / 2));
  const kept = to - from - totalMs(folds);
  const foldWidth = Math.max(1, kept / Math.max(8, folds.length * 2));
  const drawn = (time: number): number =>
    folds.reduce((width, fold) => {
      const length = fold.to - fold.from;
      const share = Math.min(1, Math.max(0, (time - fold.from) / length));
      return width - share * (length - foldWidth);
    }, time - from);
  const place = (time: number): number => drawn(time) / drawn(to);
  const corners = [from, ...folds.flatMap((fold) => [fold.from, fold.to]), to];
  const timeAt = (wanted: number): number => {
    const next = corners.findIndex((corner) => place(corner) > wanted);
    const [start, end] = [corners[next - 1], corners[next]];
    if (start === undefined || end === undefined) return to;
    return start + ((end - start) * (wanted - place(start))) / (place(end) - place(start));
  };
  return { from, to, place, timeAt, folds };
}

export function totalMs(spans: readonly Span[]): number {
  return spans.reduce((total, { from, to }) => total + to - from, 0);
}

/** The time during which a row's model or tool was working, if it has one. */
function workOf(row: Row, now: number): Span | undefined {
  const { node } = row;
  const span = spanOf(row, now);
  if (node.type === "model") return span;
  if (node.type !== "call" || !node.startedAt || node.nodes.some(({ type }) => type === "run")) return undefined;
  return { from: node.durationMs === undefined ? Date.parse(node.startedAt) : span.to - node.durationMs, to: span.to };
}

function gapsIn(spans: readonly Span[], whole: Span): Span[] {
  const gaps: Span[] = [];
  let reached = whole.from;
  for (const { from, to } of [...spans.toSorted((a, b) => a.from - b.from), { from: whole.to, to: whole.to }]) {
    if (from > reached) gaps.push({ from: reached, to: from });
    reached = Math.max(reached, to);
  }
  return gaps;
}
