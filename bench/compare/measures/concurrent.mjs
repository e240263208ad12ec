// Many runs at once in a new process. The server answers none until all have asked, so none can wait in a queue.
import { isNotDurablePeer } from "../contenders.mjs";
import { bestPeer, compared, figure, of, report, under } from "../report.mjs";
import { coldRounds } from "../rounds.mjs";

const [runs, steps] = [1000, 5];
const lessRoom = "--max-semi-space-size=16";

export const takes = isNotDurablePeer;

/** Shows how much of the peak is V8's room for new objects. The targets are judged without it. */
const withLessRoom = (belay) => ({ ...belay, name: `${belay.name}, ${lessRoom}`, flags: [lessRoom] });

export async function measure(contenders, { rounds = 5 }) {
  const entrants = contenders.flatMap((one) => (one.name === "belay-sqlite" ? [one, withLessRoom(one)] : one));
  const results = await coldRounds(entrants, { rounds, budgetMs: 30_000 }, async (stage, { flags }) => {
    const work = await stage.open(stage.start({ flags }), { steps, together: runs }, { concurrency: runs });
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
