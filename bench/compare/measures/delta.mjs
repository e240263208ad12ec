// CPU to bring one piece of text from the socket to the application.
import { isNotDurablePeer } from "../contenders.mjs";
import { atMost, compared, figure, of, report } from "../report.mjs";
import { warmRounds } from "../rounds.mjs";

const [deltas, runs, warmUps] = [2000, 10, 2];

export const takes = isNotDurablePeer;

export async function measure(contenders, { rounds = 5 }) {
  const results = await warmRounds(contenders, { rounds, warmUps }, async (stage) => {
    const work = await stage.open(stage.start(), { steps: 1, deltas });
    return async () => ({ us: ((await work.measure(runs)).cpuMs * 1000) / runs / deltas });
  });
  const toBare = (name) => of(results, name, "us") / of(results, "bare", "us");
  return report(`CPU a text delta, in replies of ${figure(deltas)}`, results, compared(results, "µs", "us"), [
    atMost(4, "x", "in memory, to the bare loop", toBare("belay-memory")),
    atMost(4, "x", "on SQLite, to the bare loop", toBare("belay-sqlite")),
  ]);
}
