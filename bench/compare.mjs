// Belay, a bare loop and other frameworks on the same work. See docs/reference/performance.md.
import { cpus } from "node:os";
import { moveToNode24 } from "./compare/node-24.mjs";
import { readOptions } from "./compare/options.mjs";
import { installPeers } from "./peers/install.mjs";

const { measures, contenders, ...options } = readOptions(process.argv.slice(2));
moveToNode24(new URL(import.meta.url));
if (contenders.some(({ isPeer }) => isPeer)) installPeers();

console.log(`Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0]?.model.trim()}`);
for (const [name, { takes, measure }] of measures) {
  const entrants = contenders.filter(takes);
  if (entrants.length === 0) continue;
  const began = performance.now();
  const report = await measure(entrants, options);
  console.log(`\n[${name}, ${Math.round((performance.now() - began) / 1000)} s] ${report}`);
}
