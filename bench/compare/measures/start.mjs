// What a script or a cold function waits for: the time from starting Node to the end of a first run.
import { isNotDurablePeer } from "../contenders.mjs";
import { bestPeer, compared, of, report, under } from "../report.mjs";
import { coldRounds } from "../rounds.mjs";

export const takes = isNotDurablePeer;

export async function measure(contenders, { rounds = 7 }) {
  const results = await coldRounds(contenders, { rounds, warmUps: 1 }, async (stage) => {
    const began = performance.now();
    await (await stage.open(stage.start(), { steps: 2 })).measure(1);
    return { ms: performance.now() - began };
  });
  const toPeer = (name) => of(results, name, "ms") / bestPeer(results, "ms");
  return report("Starting Node, the import and a 2-step run", results, compared(results, "ms", "ms"), [
    under(1, "x", "in memory, to the best peer", toPeer("belay-memory")),
    under(1, "x", "on a new SQLite file, to the best peer in memory", toPeer("belay-sqlite")),
  ]);
}
