// Whether runs that wait for a person cost anything: a process that paused a few, against one that paused many.
import { atMost, figure, report } from "../report.mjs";
import { warmRounds } from "../rounds.mjs";
import { check } from "../stage.mjs";

const [few, answers] = [1000, 20];
const worker = new URL("../paused-worker.mjs", import.meta.url);

// "No memory" and "as quick", with room for compiled code and for noise. Keeping one id would take more bytes than this.
const [bytesARun, slowdown] = [20, 1.5];

export const takes = ({ name }) => name === "belay-sqlite";

export async function measure([belay], { rounds = 9, paused: many = 100_000 }) {
  const stores = [few, many].map((count) => ({ ...belay, count }));
  const results = await warmRounds(stores, { rounds, warmUps: 3 }, async (stage, { count }) => {
    const child = stage.start({ worker, flags: ["--expose-gc"] });
    const { seen } = await stage.open(child, { steps: 2 });
    await child.call("pause", count);
    check(seen, { requests: count, flawed: 0 });
    const memory = await child.call("memory");
    return async () => {
      const before = seen.requests;
      const { calls, answered, ...times } = await child.call("measure", answers);
      check({ ...seen, calls, answered }, { requests: before + answers, flawed: 0, calls: answers, answered: answers });
      await child.call("pause", answers);
      return { ...memory, ...times };
    };
  });
  const [small, large] = results;
  const columns = {
    Paused: ({ count }) => count,
    "Heap MiB": ({ heap }) => heap / 2 ** 20,
    "Resident MiB": ({ resident }) => resident / 2 ** 20,
    "List interrupts ms": ({ interruptsMs }) => interruptsMs,
    "List runs ms": ({ runsMs }) => runsMs,
    "Answer ms": ({ answerMs }) => answerMs,
  };
  const asQuick = (what, key) =>
    atMost(slowdown, "x", `${what} with ${figure(many)}, to ${figure(few)}`, large[key] / small[key]);
  return report("Runs paused for an approval", results, columns, [
    atMost(bytesARun, " bytes", "heap a further paused run", (large.heap - small.heap) / (many - few)),
    asQuick("listing interrupts", "interruptsMs"),
    asQuick("listing runs", "runsMs"),
    asQuick("answering", "answerMs"),
  ]);
}
