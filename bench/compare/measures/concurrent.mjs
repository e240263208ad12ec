// Many runs at once in a new process. The server answers none until all have asked, so none can wait in a queue.
import { isNotDurablePeer } from "../contenders.mjs";
import { bestPeer, compared, figure, of, report, under } from "../report.mjs";
import { coldRounds } from "../rounds.mjs";

const [runs, steps] = [1000, 5];

export const takes = isNotDurablePeer;

export async function measure(contenders, { rounds = 3 }) {
  const results = await coldRounds(contenders, { rounds, budgetMs: 10_000 }, async (stage) => {
    const work = await stage.open(stage.start(), { steps, together: runs }, { concurrency: runs });
    const { cpuMs, peakMiB } = await work.measure(runs);
    return { seconds: cpuMs / 1000, peakMiB };
  });
  const columns = {
    ...compared(results, "CPU s", "seconds"),
    "Peak MiB": ({ peakMiB }) => peakMiB,
    Rounds: (result) => result.rounds,
  };
  const toPeer = of(results, "belay-sqlite", "seconds") / bestPeer(results, "seconds");
  return report(`${figure(runs)} concurrent ${steps}-step runs`, results, columns, [
    under(1, "x", "CPU on SQLite, to the best peer in memory", toPeer),
    under(300, " MiB", "peak memory on SQLite", of(results, "belay-sqlite", "peakMiB")),
  ]);
}
