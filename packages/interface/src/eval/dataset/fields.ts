/** The fields that check something, and the other names that people give them. */
const checkAliases = {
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
};

/** All of a task's fields, and their other names. */
const aliases = {
  id: ["name"],
  input: ["question", "prompt", "task"],
  data: [],
  scope: [],
  user: [],
  mocks: [],
  approve: [],
  reply: [],
  ...checkAliases,
  tags: ["tag", "category"],
  notes: ["note", "comment", "comments", "description"],
} satisfies Record<string, string[]>;

export type Field = keyof typeof aliases;

export const fieldNames = Object.keys(aliases) as Field[];
export const checkFields = Object.keys(checkAliases) as (keyof typeof checkAliases)[];

/** A name without letter case, character width, separators or the marks that people add to a heading. */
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
