/** A task's fields, and the other names that people give them. */
const aliases = {
  id: ["name"],
  input: ["question", "prompt", "task"],
  data: [],
  scope: [],
  mocks: [],
  approve: [],
  reply: [],
  status: [],
  contains: ["expected"],
  excludes: ["notContains"],
  equals: [],
  matches: [],
  schema: [],
  called: ["tools", "toolsCalled"],
  notCalled: ["toolsNotCalled"],
  arguments: ["args"],
  maxSteps: [],
  rubric: [],
  check: [],
  tags: ["tag", "category"],
  notes: ["note", "comment", "comments", "description"],
} satisfies Record<string, string[]>;

export type Field = keyof typeof aliases;

export const fieldNames = Object.keys(aliases) as Field[];

/** Without letter case, width, separators or the marks that people add to a heading. */
function plain(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

const byName = new Map(
  fieldNames.flatMap((field) => [field, ...aliases[field]].map((name) => [plain(name), field] as const)),
);

export function fieldOf(name: string): Field | undefined {
  return byName.get(plain(name));
}
