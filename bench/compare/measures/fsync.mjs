// A write waits for its intent to reach the disk, and a read does not. That is mostly the disk's time, so it has no target.
import { closeSync, fsyncSync, mkdtempSync, openSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { figure, report } from "../report.mjs";
import { median, warmRounds } from "../rounds.mjs";

const [steps, runs, warmUps] = [10, 50, 3];

function diskMs() {
  const folder = mkdtempSync(join(tmpdir(), "belay-bench-"));
  const file = openSync(join(folder, "probe"), "w");
  const times = Array.from({ length: 101 }, () => {
    const began = performance.now();
    writeSync(file, Buffer.alloc(4096, 1));
    fsyncSync(file);
    return performance.now() - began;
  });
  closeSync(file);
  rmSync(folder, { recursive: true });
  return median(times);
}

export const takes = ({ name }) => name === "belay-sqlite";

export async function measure([belay], { rounds = 5 }) {
  const tools = ["read", "write"].map((effect) => ({ ...belay, effect }));
  const results = await warmRounds(tools, { rounds, warmUps }, async (stage, { effect }) => {
    const work = await stage.open(stage.start(), { steps }, { effect });
    return () => work.measure(runs);
  });
  const [read, write] = results;
  const extra = (key) => figure((write[key] - read[key]) / runs / (steps - 1));
  const columns = {
    Tool: ({ effect }) => effect,
    "CPU ms a step": ({ cpuMs }) => cpuMs / runs / steps,
    "Elapsed ms a step": ({ wallMs }) => wallMs / runs / steps,
  };
  return report("The cost of a write's fsync", results, columns, [
    `A write adds ${extra("wallMs")} ms, and ${extra("cpuMs")} ms of CPU. Appending 4 KB and syncing takes ${figure(diskMs())} ms.`,
  ]);
}
