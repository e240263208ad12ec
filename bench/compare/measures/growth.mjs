// Whether Belay's database grows in step with a run. Sizes do not vary, so one round is enough.
import { atMost, figure, report } from "../report.mjs";
import { coldRounds } from "../rounds.mjs";

// The first is the schema and little else, and is taken off the others so that it cannot hide a curve.
const lengths = [1, 200, 1000, 2000];

export const takes = ({ name }) => name === "belay-sqlite";

export async function measure([belay]) {
  const runs = lengths.map((steps) => ({ ...belay, steps }));
  const results = await coldRounds(runs, { rounds: 1 }, async (stage, { steps }) => {
    const child = stage.start();
    await (await stage.open(child, { steps, resultBytes: 1024 })).measure(1);
    await child.call("close");
    await child.stop();
    return { bytes: stage.bytesOf() };
  });
  const [empty, short, , long] = results;
  const perStep = ({ bytes, steps }) => (bytes - empty.bytes) / (steps - empty.steps);
  const columns = {
    Steps: ({ steps }) => steps,
    "Database KB": ({ bytes }) => bytes / 1000,
    "Bytes a further step": perStep,
  };
  return report("The database after one run with 1 KB results", results, columns, [
    atMost(
      1.1,
      "x",
      `bytes a step at ${figure(long.steps)} steps, to those at ${short.steps}`,
      perStep(long) / perStep(short),
    ),
  ]);
}
