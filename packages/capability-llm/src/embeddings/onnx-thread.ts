import { once } from "node:events";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { BelayError } from "@agent/contracts";

/** A model's first output. */
export type Output = { data: Float32Array; dims: readonly number[] };
export type RunModel = (tokens: readonly number[]) => Promise<Output>;

// The thread's program. It is source text rather than a file, so that it survives bundling. It posts one message when
// the model has loaded, and then one for each list of tokens. A failure ends the thread with an `error` event.
const program = `
const { parentPort, workerData: { library, weights } } = require("node:worker_threads");
const { env, InferenceSession, Tensor } = require(library);
env.wasm.numThreads = 1;
const fail = (error) => queueMicrotask(() => { throw new Error(error?.message ?? error); });
InferenceSession.create(require("node:fs").readFileSync(weights)).then((session) => {
  parentPort.on("message", (ids) => {
    const values = { input_ids: ids, attention_mask: ids.map(() => 1) };
    const tensor = (input) => new Tensor("int64", BigInt64Array.from(values[input] ?? ids.map(() => 0), BigInt), [1, ids.length]);
    session.run(Object.fromEntries(session.inputNames.map((input) => [input, tensor(input)]))).then((outputs) => {
      const { data, dims } = outputs[session.outputNames[0]];
      parentPort.postMessage({ data, dims });
    }, fail);
  });
  parentPort.postMessage(null);
}, fail);`;

/** The name is a variable, so that an application's bundler does not follow it. */
export function findRuntime(name = "onnxruntime-web"): string {
  try {
    return createRequire(import.meta.url).resolve(name);
  } catch (cause) {
    const message = `Local embeddings need the package ${name}. Run: npm install ${name}`;
    throw new BelayError("model_unavailable", message, { cause });
  }
}

/**
 * Runs an ONNX model on a thread of its own, because one text would hold the event loop for up to half a second. Texts
 * go one at a time. An idle thread does not keep the process alive, and one that has failed is started again.
 */
export async function onnxThread(library: string, weights: string): Promise<RunModel> {
  const start = async (): Promise<Worker> => {
    const started = new Worker(program, { eval: true, execArgv: [], workerData: { library, weights } });
    await replyOf(started);
    return started;
  };
  let worker: Worker | undefined = await start();
  let last: Promise<unknown> = Promise.resolve();

  async function run(tokens: readonly number[]): Promise<Output> {
    try {
      worker ??= await start();
      worker.postMessage(tokens);
      return await replyOf(worker);
    } catch (error) {
      worker = undefined;
      throw error;
    }
  }

  return (tokens) => {
    const output = last.then(() => run(tokens));
    last = output.catch(() => {});
    return output;
  };
}

async function replyOf(worker: Worker): Promise<Output> {
  worker.ref();
  const [reply] = await once(worker, "message").finally(() => worker.unref());
  return reply;
}
