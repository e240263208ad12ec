// Who is measured. Each one's module exports `open({ baseUrl, execute, file, ...mode })`, which resolves to:
//   run(onText, id)     one streamed run with the `add` tool; rejects unless it finishes
//   resume(onText, id)  only where runs are stored: continues one that another process began
//   close()             optional
// `file` is a SQLite database, and is given only to a durable contender.

function family(name, folder, modes = { [name]: {} }) {
  const module = new URL(`${folder}/${name}.mjs`, import.meta.url).href;
  const isPeer = folder !== "contenders";
  return Object.entries(modes).map(([variant, { isDurable = false, ...mode }]) => ({
    family: name,
    name: variant,
    module,
    isPeer,
    isDurable,
    mode,
  }));
}

const peers = "../peers/contenders";

export const contenders = [
  ...family("bare", "contenders"),
  ...family("belay", "contenders", { "belay-memory": {}, "belay-sqlite": { isDurable: true } }),
  ...family("pi", peers),
  ...family("ai-sdk", peers),
  ...family("openai-agents", peers),
  ...family("langgraph", peers, {
    "langgraph-memory": {},
    "langgraph-sqlite": { isDurable: true },
    "langgraph-delta": { isDurable: true, storesDeltas: true },
    "langgraph-delta-sync": { isDurable: true, storesDeltas: true, durability: "sync" },
  }),
  ...family("mastra", peers, { "mastra-memory": {}, "mastra-sqlite": { isDurable: true } }),
];

/** Belay on either store is held against the peers at their cheapest, which is in memory. */
export const isNotDurablePeer = ({ isPeer, isDurable }) => !(isPeer && isDurable);
