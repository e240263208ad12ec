// The targets are set for Node 24, and some peers do not run on Node 20.
import { execSync, spawnSync } from "node:child_process";
import { tmpdir } from "node:os";
import { delimiter, dirname } from "node:path";
import { fileURLToPath } from "node:url";

/** On an older Node, runs `script` on a fetched Node 24 with this process's arguments, and exits as it does. */
export function moveToNode24(script) {
  if (Number.parseInt(process.versions.node, 10) >= 24) return;
  console.error(`This is Node ${process.versions.node}. Fetching Node 24...`);
  // Outside the checkout, so that npx does not take its packages into account.
  const node = execSync("npx --yes --package node@24 node --print process.execPath", {
    cwd: tmpdir(),
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  }).trim();
  if (node === process.execPath) throw new Error("npx did not provide Node 24. Install it, and run this again.");
  const env = { ...process.env, PATH: `${dirname(node)}${delimiter}${process.env.PATH}` };
  const { status } = spawnSync(node, [fileURLToPath(script), ...process.argv.slice(2)], { env, stdio: "inherit" });
  process.exit(status ?? 1);
}
