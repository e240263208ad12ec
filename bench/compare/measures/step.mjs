// What the loop itself costs: CPU for a streamed step of a short run with a read tool.
import { isNotDurablePeer } from "../contenders.mjs";
import { atMost, bestPeer, compared, of, report } from "../report.mjs";
import { warmRounds } from "../rounds.mjs";

const [steps, runs, warmUps] = [10, 50, 5];

export const takes = isNotDurablePeer;

export async function measure(contenders, { rounds = 7 }) {
  const results = await warmRounds(contenders, { rounds, warmUps }, async (stage) => {
    const work = await stage.open(stage.start(), { steps });
    return async () => ({ ms: (await work.measure(runs)).cpuMs / runs / steps });
  });
  const [bare, memory, sqlite] = ["bare", "belay-memory", "belay-sqlite"].map((name) => of(results, name, "ms"));
  const peer = bestPeer(results, "ms");
  return report(`CPU a streamed step, in ${steps}-step runs`, results, compared(results, "ms", "ms"), [
    atMost(2.5, "x", "in memory, to the bare loop", memory / bare),
    atMost(0.5, "x", "in memory, to the best peer", memory / peer),
    atMost(5, "x", "on SQLite, to the bare loop", sqlite / bare),
    atMost(1, "x", "on SQLite, to the best peer in memory", sqlite / peer),
  ]);
}
