import type { Usage } from "@agent/contracts";
import { printable, type Terminal } from "../terminal.ts";

/** The text on one line, shortened to `length` characters without splitting any. */
export function brief(text: string, length = 200): string {
  const characters = [
    ...printable(text.slice(0, length * 4))
      .replace(/\s+/g, " ")
      .trim(),
  ];
  const isCut = characters.length > length || text.length > length * 4;
  return `${characters.slice(0, length).join("")}${isCut ? "…" : ""}`;
}

export function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** Says how to get a list's next page. `lastId` is the id of the last item if the page is full, and else undefined. */
export function noteMore(terminal: Terminal, lastId: string | undefined): void {
  if (lastId !== undefined) terminal.progress(`There may be more: add --after ${lastId}`);
}

export function usageLine({ modelCalls, toolCalls, inputTokens, outputTokens, costUsd }: Usage): string {
  return `${counted(modelCalls, "model call")}, ${counted(toolCalls, "tool call")}, ${inputTokens} tokens in, ${outputTokens} out${costText(costUsd)}`;
}

/**
 * A cost, after a comma, to append to a line. Empty if the cost is unknown or zero. A small cost is never rounded to
 * zero.
 */
export function costText(costUsd: number | null | undefined): string {
  if (!costUsd) return "";
  return costUsd < 0.0001 ? ", under $0.0001" : `, $${costUsd.toFixed(4)}`;
}

/** The rows in aligned columns. The first row is the header. If no other follows it, the result is empty. */
export function table(rows: (string | number)[][]): string {
  if (rows.length < 2) return "";
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, String(row[column] ?? "").length), 0),
  );
  const padded = rows.map((row) => row.map((cell, column) => String(cell).padEnd(widths[column] ?? 0)));
  return padded.map((row) => row.join("  ").trimEnd()).join("\n");
}

/** Text as it is, and a structured answer as JSON. */
export function answerText(output: unknown): string {
  return typeof output === "string" ? output : JSON.stringify(output, null, 2);
}
