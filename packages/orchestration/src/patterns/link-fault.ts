/** What is wrong with a graph of names. A `cycle` begins and ends with the same name. */
export type LinkFault = { type: "cycle"; cycle: string[] } | { type: "missing"; name: string; neededBy?: string };

/** Walks `links` depth first from these names, and gives the first cycle, or link to an unknown name, that it meets. */
export function linkFault(
  from: readonly string[],
  links: ReadonlyMap<string, readonly string[]>,
): LinkFault | undefined {
  const sound = new Set<string>();
  const visit = (names: readonly string[], path: readonly string[]): LinkFault | undefined => {
    for (const name of names) {
      if (path.includes(name)) return { type: "cycle", cycle: [...path.slice(path.indexOf(name)), name] };
      if (sound.has(name)) continue;
      const next = links.get(name);
      if (!next) return { type: "missing", name, neededBy: path.at(-1) };
      const fault = visit(next, [...path, name]);
      if (fault) return fault;
      sound.add(name);
    }
    return undefined;
  };
  return visit(from, []);
}
