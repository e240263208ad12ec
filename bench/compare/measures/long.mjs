// What durability costs as a conversation grows: CPU a step of one long run, and the database that it leaves.
import { atMost, bestPeer, compared, of, report } from "../report.mjs";
import { coldRounds } from "../rounds.mjs";

const [steps, resultBytes] = [200, 1024];

export const takes = ({ name, isDurable }) => isDurable || name === "bare";

export async function measure(contenders, { rounds = 5 }) {
  const results = await coldRounds(contenders, { rounds, budgetMs: 15_000 }, async (stage, { isDurable }) => {
    const child = stage.start();
    const warmUp = await stage.open(child, { steps: 10, resultBytes }, { database: "warm-up" });
    await warmUp.measure(20);
    await child.call("close");
    const { cpuMs } = await (await stage.open(child, { steps, resultBytes })).measure(1);
    await child.call("close");
    await child.stop();
    return { ms: cpuMs / steps, ...(isDurable && { kb: stage.bytesOf() / 1000 }) };
  });
  const langGraph = bestPeer(
    results.filter(({ family }) => family === "langgraph"),
    "ms",
  );
  const columns = {
    ...compared(results, "CPU ms a step", "ms"),
    "Database KB": ({ kb }) => kb,
    Rounds: (result) => result.rounds,
  };
  return report(`One run of ${steps} steps with 1 KB results, on SQLite`, results, columns, [
    atMost(0.2, "x", "CPU, to LangGraph's best durable mode", of(results, "belay-sqlite", "ms") / langGraph),
    atMost(600, " KB", "the database", of(results, "belay-sqlite", "kb")),
  ]);
}
