/** Makes a function that emits each problem once, as a process warning that starts with `prefix`. */
export function warnOnce(prefix = ""): (problem: string) => void {
  const told = new Set<string>();
  return (problem) => {
    if (told.has(problem)) return;
    told.add(problem);
    process.emitWarning(prefix + problem);
  };
}
