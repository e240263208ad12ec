// The program of a worker thread. Other modules may import only its types.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import variant from "@jitl/quickjs-wasmfile-release-sync";
// @ts-expect-error The bundler gives this file's bytes, for which there are no types.
import wasmBytes from "@jitl/quickjs-wasmfile-release-sync/wasm";
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSHandle } from "quickjs-emscripten-core";
import { codeGuest } from "./code-guest.ts";

export type CodeLimit = "time" | "memory" | "output" | "stack";

export type CodeOutcome =
  | { type: "returned"; value?: string }
  | { type: "threw"; message: string; line?: number }
  /** The code awaits a promise that can never settle. */
  | { type: "stuck" }
  | { type: "limit"; limit: CodeLimit };

export type WorkerMessage = { type: "started" } | { type: "printed"; text: string } | CodeOutcome;

export type WorkerJob = { code: string; memoryMb: number; maxOutputChars: number };

// Node's types leave WebAssembly out.
declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => { grow(): number } };

/** Runs the code in QuickJS, and exits with its last message. */
async function runJob(job: WorkerJob, port: MessagePort): Promise<void> {
  const send = (message: WorkerMessage): void => port.postMessage(message);
  // In a worker, this exit ends only the thread. The code cannot catch it.
  const end = (outcome: CodeOutcome): never => {
    send(outcome);
    return process.exit();
  };
  const fail = (message: string, stack: string): never => {
    if (/^(Internal|Syntax)Error: stack overflow$|^RangeError: Maximum call stack/.test(message)) {
      return end({ type: "limit", limit: "stack" });
    }
    if (/^InternalError: (out of memory|string too long)/.test(message)) return end({ type: "limit", limit: "memory" });
    const line = /code\.js:(\d+)/.exec(stack)?.[1];
    return end({ type: "threw", message: message.slice(0, 1_000), line: line ? Number(line) : undefined });
  };
  let room = job.maxOutputChars;
  const spend = (text: string): string => {
    if (text.length > room) {
      send({ type: "printed", text: text.slice(0, room).toWellFormed() });
      end({ type: "limit", limit: "output" });
    }
    room -= text.length;
    return text.toWellFormed();
  };

  // Memory is limited by the size of the WebAssembly memory, because QuickJS's own limit misses most allocations. Pages
  // that are never touched cost nothing.
  const pages = job.memoryMb * 16;
  const wasmMemory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  wasmMemory.grow = () => end({ type: "limit", limit: "memory" });

  // The package's types describe its CommonJS build, in which the variant is one level deeper.
  const build = newVariant(variant as unknown as typeof variant.default, { wasmMemory, wasmBinary: wasmBytes });
  const runtime = (await newQuickJSWASMModuleFromVariant(build)).newRuntime();
  runtime.setMaxStackSize(2 ** 20);
  const vm = runtime.newContext();

  // No handle is disposed of: they all go with the thread.
  const receiver = <T>(receive: (value: T) => void): QuickJSHandle =>
    vm.newFunction("send", (json) => void receive(JSON.parse(vm.getString(json))));
  const report = vm
    .callFunction(vm.evalCode(`(${codeGuest})`, "guest").unwrap(), vm.undefined, [
      vm.newNumber(job.maxOutputChars),
      receiver<string>((text) => send({ type: "printed", text: spend(text) })),
      receiver<string | null>((value) => end({ type: "returned", value: value === null ? undefined : spend(value) })),
      receiver<unknown[]>(([message, stack]) => fail(String(message), String(stack))),
    ])
    .unwrap();

  // JS_EVAL_FLAG_ASYNC: a script that may await, and gives a promise of { value }.
  const evaluate = (code: string) => vm.evalCode(code, "code.js", 1 << 7);
  send({ type: "started" });
  try {
    let result = evaluate(job.code);
    // Models often write a top-level `return`, so such code is run again as a function's body. It failed to parse, so
    // nothing has run yet, and the wrapper keeps the line numbers.
    if (result.error && vm.dump(result.error).message === "return not in a function") {
      result = evaluate(`(async () => {${job.code}\n})()`);
    }
    if (result.error) {
      const { name, message, stack } = vm.dump(result.error);
      fail(`${name}: ${message}`, stack);
    }
    // The code's pending promises may still print, so they are run before its result is reported.
    runtime.executePendingJobs();
    vm.callFunction(report, vm.undefined, result.unwrap());
    runtime.executePendingJobs();
  } catch (error) {
    fail(String(error), "");
  }
  end({ type: "stuck" });
}

if (parentPort) void runJob(workerData, parentPort);
