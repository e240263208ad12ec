import { fieldOf } from "./fields.ts";
import type { Rows } from "./rows.ts";

const separators = [",", ";", "\t", "|"];

/**
 * Reads CSV or TSV. The header is the first line that has an input column, so titles above it are skipped. The
 * separator is found from the header.
 */
export async function csvRows(text: string): Promise<Rows> {
  const { parse, CsvError } = await import("csv-parse/sync");
  const lines = text.split("\n");
  const header = headerIn(lines);
  if (!header)
    return { rows: [], problems: [{ line: 1, message: 'there is no header with a column named "input". Add one.' }] };

  const { at, delimiter } = header;
  const found: Rows = { rows: [], problems: [] };
  let names: string[] | undefined;
  let next = at + 1;
  const take = (cells: string[], { lines: read }: { lines: number }): undefined => {
    const line = next;
    next = at + read + 1;
    // Joined files repeat their header.
    if (cells.every((cell) => cell.trim() === "") || cells.every((cell, column) => cell.trim() === names?.[column]))
      return;
    if (!names) names = cells.map((cell) => cell.trim());
    else if (cells.slice(names.length).some((cell) => cell.trim() !== "")) {
      const message = `it has ${cells.length} cells, and the header has ${names.length}. Put quotes around a cell that holds the separator.`;
      found.problems.push({ line, message });
    } else
      found.rows.push({
        line,
        areCells: true,
        fields: names.map((name, column) => [name, cells[column]?.trim() ?? ""]),
      });
  };
  try {
    const options = {
      delimiter,
      record_delimiter: "\n",
      relax_column_count: true,
      relax_quotes: true,
      ltrim: delimiter !== "\t",
    };
    parse(lines.slice(at).join("\n"), { ...options, on_record: take });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    found.problems.push({ line: next, message: 'a quote is never closed. Inside quotes, write a quote as "".' });
  }
  return found;
}

function headerIn(lines: readonly string[]): { at: number; delimiter: string } | undefined {
  for (const [at, line] of lines.slice(0, 100).entries()) {
    const known = (delimiter: string): unknown[] => line.split(delimiter).flatMap((cell) => fieldOf(cell) ?? []);
    const [delimiter] = separators
      .filter((one) => known(one).includes("input"))
      .sort((a, b) => known(b).length - known(a).length);
    // With a single column, nothing separates, and a comma is part of the text.
    if (delimiter) return { at, delimiter: line.includes(delimiter) ? delimiter : "\0" };
  }
  return undefined;
}
