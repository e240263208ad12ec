import { availableParallelism } from "node:os";
import { messageOf } from "@agent/contracts";
import type * as LlamaCpp from "node-llama-cpp";
import { importPeer } from "../import-peer.ts";
import { unavailable } from "./unavailable.ts";

/**
 * The loaded llama.cpp. `errors` holds its latest error log lines, which explain more than the exceptions that follow
 * them.
 */
export type Engine = { api: typeof LlamaCpp; llama: LlamaCpp.Llama; errors: string[] };

const install = "npm install node-llama-cpp@3.21.1";

/** Loads node-llama-cpp with a prebuilt binary, or fails. llama.cpp is never downloaded or compiled. */
export async function startEngine(
  importEngine: () => Promise<typeof LlamaCpp> = () => importPeer("node-llama-cpp"),
): Promise<Engine> {
  const api = await importEngine().catch((error: unknown) => {
    const missing = /Cannot find (package|module) 'node-llama-cpp'/.test(messageOf(error));
    const why = missing ? "is not installed" : `did not load (${messageOf(error)})`;
    throw unavailable(`Local models need the package node-llama-cpp, which ${why}. Run: ${install}\n`, error);
  });
  const errors: string[] = [];
  try {
    const llama = await api.getLlama({
      build: "never",
      skipDownload: true,
      progressLogs: false,
      logLevel: api.LlamaLogLevel.error,
      logger: (_level, message) => {
        if (errors.push(message.trim()) > 3) errors.shift();
      },
    });
    // node-llama-cpp uses at least four threads by default. With more threads than cores, they slow each other down by
    // busy waiting.
    llama.maxThreads = Math.max(1, Math.min(llama.cpuMathCores, availableParallelism()));
    return { api, llama, errors };
  } catch (error) {
    throw unavailable(
      `node-llama-cpp has no working prebuilt binary for ${process.platform}-${process.arch} (${messageOf(error)}). ` +
        `If optional dependencies were left out, run: ${install} --include=optional\n`,
      error,
    );
  }
}
