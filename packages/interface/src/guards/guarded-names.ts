import { isNamedBy, isRecord, type Middleware, type Tool } from "@agent/contracts";

// A guard that is given a misspelt tool or argument checks nothing, or the wrong thing. An unknown name gives a warning
// and not an error, for two reasons: the tool may be registered later, and `guards.claims` is rightly given a tool that
// the agent lacks, since an agent that cannot refund must not claim a refund either.

export const guardedNames = Symbol.for("belay.guarded-names");

/** A guard whose options name tools, or their arguments. */
export type NamingGuard = Middleware & { [guardedNames]?: { tools?: readonly string[]; fields?: readonly string[] } };

/** One warning for each name that fits none of `tools`. A flow's steps are not known until it runs, and may fit any. */
export function unknownNameWarnings(
  guards: readonly NamingGuard[],
  tools: readonly Tool[],
  hasFlows: boolean,
): string[] {
  const naming = guards.flatMap(({ name: guard, [guardedNames]: named }) => (named ? { guard, named } : []));
  if (naming.length === 0) return [];
  const fields = new Set(tools.flatMap(({ inputSchema }) => fieldNames(inputSchema)));
  const isKnown = (name: string): boolean => hasFlows || tools.some((tool) => isNamedBy([name], tool.name));
  const warnings = naming.flatMap(({ guard, named }) => {
    const unknown = [
      ...(named.tools ?? []).filter((name) => !isKnown(name)).map((name) => `the tool "${name}", which no agent has`),
      ...(named.fields ?? [])
        .filter((name) => !fields.has(name))
        .map((name) => `the argument "${name}", which no tool takes`),
    ];
    return unknown.map((what) => `Guard "${guard}" names ${what}. Check the spelling.`);
  });
  return [...new Set(warnings)];
}

function fieldNames(schema: unknown): string[] {
  if (Array.isArray(schema)) return schema.flatMap(fieldNames);
  if (!isRecord(schema)) return [];
  const own = isRecord(schema.properties) ? Object.keys(schema.properties) : [];
  return [...own, ...Object.values(schema).flatMap(fieldNames)];
}
