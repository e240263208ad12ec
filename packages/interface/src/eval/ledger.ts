import { hash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import { BelayError, isRecord, parseJson } from "@agent/contracts";
import type { Report } from "@agent/orchestration/evaluation";

type State = { fingerprint: string; pid?: number; isFinished?: boolean; modelVersions: Report["modelVersions"] };

/**
 * Where an evaluation's runs are stored, and whether this evaluation continues the last one. A small JSON file beside
 * the store holds that state, and keeps a second process out.
 */
export class Ledger {
  readonly store: string;
  readonly isResumed: boolean;
  /** The model versions that were seen by earlier evaluations that finished. */
  readonly modelVersions: Report["modelVersions"];
  readonly #stateFile: string;
  readonly #fingerprint: string;

  /** `subject` tells evaluations apart, and `fingerprint` holds all that their results depend on. */
  constructor(baseDir: string, dataset: string, subject: unknown, fingerprint: unknown, fresh: boolean) {
    const digest = (value: unknown): string => hash("sha256", textOf(value)).slice(0, 8);
    const name = join(baseDir, ".belay", "evals", `${parse(dataset).name}-${digest([dataset, subject])}`);
    [this.store, this.#stateFile, this.#fingerprint] = [`${name}.db`, `${name}.json`, digest(fingerprint)];
    const found = existsSync(this.#stateFile) ? parseJson(readFileSync(this.#stateFile, "utf8")) : undefined;
    const last = isRecord(found) ? (found as State) : undefined;
    if (last?.pid !== undefined && last.pid !== process.pid && isRunning(last.pid)) {
      const message = `Process ${last.pid} is running this evaluation. Wait for it, or if it is not, delete ${this.#stateFile}.`;
      throw new BelayError("conflict", message);
    }
    this.isResumed = !fresh && last?.fingerprint === this.#fingerprint && !last.isFinished;
    this.modelVersions = last?.modelVersions ?? {};
    mkdirSync(dirname(name), { recursive: true, mode: 0o700 });
    if (!this.isResumed) for (const suffix of ["", "-wal", "-shm"]) rmSync(this.store + suffix, { force: true });
    this.#write({ pid: process.pid, modelVersions: this.modelVersions });
  }

  finish(modelVersions: Report["modelVersions"]): void {
    this.#write({ isFinished: true, modelVersions: { ...this.modelVersions, ...modelVersions } });
  }

  #write(state: Omit<State, "fingerprint">): void {
    writeFileSync(`${this.#stateFile}.new`, JSON.stringify({ fingerprint: this.#fingerprint, ...state }));
    renameSync(`${this.#stateFile}.new`, this.#stateFile);
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** JSON text for hashing options, which hold functions, and live objects that may refer to themselves. */
function textOf(value: unknown): string {
  const seen = new Set<unknown>();
  return JSON.stringify(value, (_, item: unknown) => {
    if (typeof item === "function" || typeof item === "bigint") return String(item);
    if (typeof item !== "object" || item === null) return item;
    return seen.size === seen.add(item).size ? null : item;
  });
}
