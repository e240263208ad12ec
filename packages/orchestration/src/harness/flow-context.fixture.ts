import * as kit from "@agent/test-kit";

/** What a flow's function is given. Each method describes a step to the port, and checks nothing. */
export function flowContext(port, wire) {
  const reach = (step) => {
    const value = port.step({ effect: "read", timeoutMs: 60_000, input: {}, ...step });
    // It may fail while the function awaits another step, and is then no unhandled rejection.
    value.catch(() => {});
    return value;
  };
  const child = (name, member, task, how) => {
    const target = member.name ?? member;
    const agents = new Map();
    const load = async () => wire(typeof member === "string" ? [] : [member], agents);
    const does = { type: "delegate", agent: target, ...how };
    return reach({ name, input: task === null ? {} : { task }, action: does, signature: [target, task], agents, load });
  };
  const board = (name, verb, input) =>
    reach({ name, signature: [verb, input], input, action: { type: "board", verb } });
  return {
    data: port.data,
    step(name, work, { effect = "write", input = {}, needsApproval } = {}) {
      const tool = kit.toolOf(name, effect, async (_, context) => JSON.stringify(await work(context)) ?? "");
      return reach({ name, signature: ["step", input], input, effect, tool, approval: needsApproval && {} });
    },
    run: (name, member, input, how = {}) => child(name, member, input, how),
    forward: (name, member) => child(name, member, null, { forward: true }),
    round: (name, member, { note = null, ...round }) => child(name, member, note, { forward: true, round }),
    ask: (name, message) => reach({ name, signature: ["ask", message], question: { message } }),
    sleep: (name, ms) => reach({ name, signature: "sleep", input: { ms }, action: { type: "sleep", ms } }),
    board: {
      read: (name, key) => board(name, "read", { key }),
      write: (name, key, value, { version = 0 } = {}) => board(name, "write", { key, value, version }),
    },
  };
}
