// The first reply's stream ends inside `"b":2345`, after the 23, with no finish reason. Any later reply is whole.
import { isNotDurablePeer } from "../contenders.mjs";
import { holds, report } from "../report.mjs";
import { coldRounds } from "../rounds.mjs";
import { argumentsAt } from "../work.mjs";

export const takes = isNotDurablePeer;

function reaction({ calls, error }, { requests }) {
  if (calls.some(({ b }) => b !== argumentsAt(1).b)) return "runs the cut call";
  if (calls.length > 0) return "asks again";
  if (error !== undefined) return "reports an error";
  return requests > 1 ? "tells the model" : "stops silently";
}

export async function measure(contenders) {
  const results = await coldRounds(contenders, { rounds: 1 }, async (stage) => {
    const child = stage.start();
    const { seen } = await stage.open(child, { steps: 2, cutsFirst: true }, { effect: "write" });
    const observed = await child.call("observe", {});
    if (seen.requests === 0) throw new Error(`It made no request. ${observed.error ?? ""}`);
    const ranWith = observed.calls.map(({ b }) => `b = ${b}`).join(", ") || "never";
    return { does: reaction(observed, seen), ranWith, requests: seen.requests };
  });
  const columns = {
    Does: ({ does }) => does,
    "The tool ran": ({ ranWith }) => ranWith,
    Requests: ({ requests }) => requests,
  };
  const belay = results.filter(({ family }) => family === "belay");
  const isSafe = belay.length === 0 ? undefined : belay.every(({ does }) => does === "asks again");
  return report('A stream that ends inside "b":2345', results, columns, [
    holds("Belay runs only the whole call", isSafe),
  ]);
}
