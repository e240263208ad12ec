import { BelayError, isRecord, parseJson } from "@agent/contracts";
import { given } from "@agent/contracts/options";
import { readTextFile } from "@agent/infra";
import type { Baseline } from "@agent/orchestration/evaluation";
import * as z from "zod";

const usage = z.looseObject({ inputTokens: z.number(), outputTokens: z.number(), costUsd: z.number().nullable() });
const trial = z.looseObject({ pass: z.boolean(), outage: z.literal(true).optional(), steps: z.number(), usage });
const schema = z.looseObject({
  modelVersions: z.record(z.string(), z.array(z.string())),
  tasks: z.array(z.looseObject({ id: z.string(), trials: z.array(trial).min(1) })),
});

/** Reads the file that `--baseline` names. Gives undefined if it is a config, which must be evaluated first. */
export function readBaseline(path: string): Baseline | undefined {
  if (!/\.json$/i.test(path)) return undefined;
  const value = parseJson(readTextFile(path, "baseline", 500_000_000));
  if (isRecord(value) && "agents" in value) return undefined;
  if (!isRecord(value) || value.format !== "belay-eval")
    throw new BelayError("invalid_input", `${path} is neither a config nor a report. Save one with belay eval --out.`);
  if (Number(value.version) > 1)
    throw new BelayError("newer_format", `${path} was written by a newer Belay. Upgrade belay-agent.`);
  return given(schema, value, path) as unknown as Baseline;
}
