import { hash } from "node:crypto";
import { dirname } from "node:path";
import { BelayError, canonicalJson, isBelayError, isRecord, parseJson } from "@agent/contracts";
import { isTypoOf } from "@agent/contracts/options";
import { decodeLegacyText, decodeText, readBytes } from "@agent/infra";
import { csvRows } from "./csv-rows.ts";
import { checkFields, fieldNames, fieldOf } from "./fields.ts";
import type { Problem, Row, Rows } from "./rows.ts";
import { jsonLinesRows, yamlRows } from "./structured-rows.ts";
import { type Fields, fromCell, type Task, taskOf } from "./task.ts";

export type Dataset = { tasks: Task[]; warnings: string[] };

const largestBytes = 20_000_000;
const mostProblems = 20;

/** Reads all of a data set, or throws with the line of each row that is wrong. */
export async function readDataset(path: string, encoding?: string): Promise<Dataset> {
  const warnings: string[] = [];
  const { rows, problems, defaults } = await rowsIn(path, await textOf(path, encoding, warnings));
  const ignored = new Set<string>();
  const host = { baseDir: dirname(path), addSecrets() {} };
  const tasks: Task[] = [];
  const lines = new Map<string, number>();
  const unnamed = new Map<string, number>();
  const unchecked: number[] = [];
  let shared: Fields = {};
  for (const row of defaults ? [defaults, ...rows] : rows) {
    if (problems.length > mostProblems) break;
    try {
      const { notes: _, ...fields } = { ...shared, ...fieldsOf(row, ignored) };
      if (row === defaults) shared = fields;
      if (row === defaults) continue;
      const task = await taskOf(fields, path, host);
      const id = task.id ?? generatedId(task.input, unnamed);
      if (lines.has(id))
        throw new BelayError("invalid_input", `line ${lines.get(id)} has the id "${id}" too. Give each task its own.`);
      lines.set(id, row.line);
      if (checkFields.every((field) => fields[field] === undefined)) unchecked.push(row.line);
      tasks.push({ ...task, id, line: row.line, digest: hash("sha256", canonicalJson([id, fields])).slice(0, 12) });
    } catch (error) {
      if (!isBelayError(error)) throw error;
      problems.push({
        line: row.line,
        message: error.message.replace(`${path}: `, "").replace(/^(evaluators\.\w+)?: /, ""),
      });
    }
  }
  if (problems.length > 0) throw refusal(path, problems);
  if (tasks.length === 0) throw new BelayError("invalid_input", `${path} has no tasks. Each needs at least an input.`);
  if (ignored.size > 0) warnings.push(`These fields are not known, and are ignored: ${[...ignored].join(", ")}.`);
  if (unchecked.length > 0)
    warnings.push(
      `${unchecked.length} task(s) have no check, and pass if their run ends as done. The first is on line ${unchecked[0]}.`,
    );
  return { tasks, warnings };
}

async function textOf(path: string, encoding: string | undefined, warnings: string[]): Promise<string> {
  const bytes = readBytes(path, "data set", largestBytes);
  const refuse = (why: string): BelayError => new BelayError("invalid_input", `${path} ${why}`);
  if (/^(504b0304|d0cf11e0)/.test(bytes.toString("hex", 0, 4)))
    throw refuse("is a workbook or an archive. Save it as CSV.");
  const text = encoding === undefined ? decodeText(bytes) : undefined;
  if (text !== undefined) return text;
  const legacy = await decodeLegacyText(bytes, encoding);
  if (legacy === undefined && encoding === undefined)
    throw refuse("is not UTF-8 or UTF-16. Save it as UTF-8, or name its encoding, as in --encoding gbk.");
  if (legacy === undefined)
    throw refuse(`cannot be read as "${encoding}". Name an encoding such as gbk or windows-1251.`);
  if (encoding === undefined)
    warnings.push("The data set is not UTF-8, and was read as Windows-1252. If that is wrong, give --encoding.");
  return legacy;
}

/** Chooses a reader by the file's extension. JSON and JSON Lines are often misnamed, so their content decides. */
function rowsIn(path: string, text: string): Rows | Promise<Rows> {
  if (/\.(csv|tsv)$/i.test(path)) return csvRows(text);
  if (/\.ya?ml$/i.test(path)) return yamlRows(text);
  const whole = parseJson(text);
  if (Array.isArray(whole) || (isRecord(whole) && "tasks" in whole)) return yamlRows(text);
  return /\.(jsonl?|ndjson)$/i.test(path) || /^\s*\{/.test(text) ? jsonLinesRows(text) : csvRows(text);
}

/**
 * A row's fields under their standard names. An unknown name is added to `ignored`, unless it looks like a typo of a
 * known one: that is an error, because a misspelt check would let every run pass.
 */
function fieldsOf({ fields: written, areCells }: Row, ignored: Set<string>): Fields {
  const fields: Fields = {};
  for (const [name, value] of written) {
    if (value === "" || value === null || (Array.isArray(value) && value.length === 0)) continue;
    const field = fieldOf(name);
    const meant = field ? undefined : fieldNames.find((known) => known.length > 5 && isTypoOf(name, known));
    if (meant) throw new BelayError("invalid_input", `there is no field "${name}". Did you mean "${meant}"?`);
    if (!field) ignored.add(JSON.stringify(name));
    else if (field in fields && field !== "notes")
      throw new BelayError("invalid_input", `it gives ${field} twice, once as "${name}". Remove one.`);
    else fields[field] = areCells ? fromCell(field, String(value)) : value;
  }
  return fields;
}

/**
 * An id for a task that has none. It comes from the input and not the line number, so that a baseline still matches the
 * task once rows have been added above it.
 */
function generatedId(input: unknown, counts: Map<string, number>): string {
  const id = hash("sha256", canonicalJson(input)).slice(0, 8);
  const count = (counts.get(id) ?? 0) + 1;
  counts.set(id, count);
  return count === 1 ? id : `${id}-${count}`;
}

function refusal(path: string, problems: Problem[]): BelayError {
  const lines = problems
    .sort((a, b) => a.line - b.line)
    .map(({ line, message }) => `${path}, line ${line}: ${message}`);
  const more = lines.length > mostProblems ? ["There are more."] : [];
  return new BelayError("invalid_input", [...lines.slice(0, mostProblems), ...more].join("\n"));
}
