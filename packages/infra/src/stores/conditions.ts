type Value = string | number;

/**
 * Builds a WHERE clause and its parameters from conditions that each hold one `?`. A condition whose value is undefined
 * is left out. The parameters are written as `$1`, `$2` and so on, which both SQLite and PostgreSQL accept.
 */
export function conditions(all: Record<string, Value | undefined>): [string, Value[]] {
  const given = Object.entries(all).filter((entry): entry is [string, Value] => entry[1] !== undefined);
  const joined = given.map(([condition], at) => condition.replace("?", () => `$${at + 1}`)).join(" AND ");
  return [joined || "TRUE", given.map(([, value]) => value)];
}
