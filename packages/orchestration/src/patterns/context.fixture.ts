/**
 * A `PatternContext` with no runtime behind it. `agents` maps a name to a function of the text or value that the child
 * is given. `steps` records each step that a pattern asks for, and `clock.ms` is the run's elapsed time.
 */
export function fakeContext(agents = {}, { input = "go", tree = undefined } = {}) {
  const [steps, clock] = [[], { ms: 0 }];
  const child = async (entry, given) => {
    steps.push(entry);
    return agents[entry.agent.name ?? entry.agent](given);
  };
  const ctx = {
    input,
    elapsedMs: () => clock.ms,
    explain: async () => tree,
    read(step, work, timeoutMs) {
      steps.push({ step, method: "read", timeoutMs });
      return work({ signal: new AbortController().signal });
    },
    forward: (step, agent, { note } = {}) => child({ step, method: "forward", agent, note }, note ?? input),
    pass: (step, agent, value) => child({ step, method: "pass", agent, value }, value),
    round: (step, agent, how) => child({ step, method: "round", agent, ...how }, how.task ?? how.note ?? input),
    roster: async (names) => names.map((name) => `- ${name}`).join("\n"),
  };
  return { ctx, steps, clock, names: () => steps.map(({ step }) => step) };
}

/** An agent that gives these outputs in order, and then the last one again. It throws one that is an error. */
export function giving(...outputs) {
  return () => {
    const output = outputs.length > 1 ? outputs.shift() : outputs[0];
    if (output instanceof Error) throw output;
    return output;
  };
}
