import type { MessagePort } from "node:worker_threads";
import type * as QuickJs from "quickjs-emscripten-core";

export type CodeLimit = "time" | "memory" | "output" | "stack";

export type CodeEnding =
  | { type: "returned"; value?: string }
  | { type: "threw"; message: string; line?: number }
  /** It awaits a promise that nothing is left to settle. */
  | { type: "stuck" }
  | { type: "limit"; limit: CodeLimit };

export type WorkerMessage = { type: "started" } | { type: "printed"; text: string } | CodeEnding;

/** `guest` is the source text of `codeGuest`. */
export type WorkerJob = { code: string; guest: string; memoryMb: number; maxOutputChars: number };

// Node's types leave WebAssembly out.
declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => { grow(): number } };

/**
 * The whole of a worker thread, which ends with its last message. It is started from its source text, so that it needs
 * no file of its own in a bundle and no TypeScript loader outside one. It can therefore use only types from this module.
 */
export async function codeWorker(job: WorkerJob, port: MessagePort, load: (name: string) => unknown): Promise<void> {
  const send = (message: WorkerMessage): void => port.postMessage(message);
  // In a worker, this exit ends only the thread. The code cannot catch it.
  const end = (ending: CodeEnding): never => {
    send(ending);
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

  // QuickJS's own limit misses most of what is allocated. Pages that are never touched cost nothing.
  const pages = job.memoryMb * 16;
  const wasmMemory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  wasmMemory.grow = () => end({ type: "limit", limit: "memory" });

  const { newQuickJSWASMModuleFromVariant, newVariant } = load("quickjs-emscripten-core") as typeof QuickJs;
  const variant = load("@jitl/quickjs-wasmfile-release-sync") as { default: QuickJs.QuickJSSyncVariant };
  const runtime = (await newQuickJSWASMModuleFromVariant(newVariant(variant.default, { wasmMemory }))).newRuntime();
  runtime.setMaxStackSize(2 ** 20);
  const world = runtime.newContext();

  // No handle is disposed of: they all go with the thread.
  const receiver = <T>(receive: (value: T) => void): QuickJs.QuickJSHandle =>
    world.newFunction("send", (json) => void receive(JSON.parse(world.getString(json))));
  const report = world
    .callFunction(world.evalCode(`(${job.guest})`, "guest").unwrap(), world.undefined, [
      world.newNumber(job.maxOutputChars),
      receiver<string>((text) => send({ type: "printed", text: spend(text) })),
      receiver<string | null>((value) => end({ type: "returned", value: value === null ? undefined : spend(value) })),
      receiver<unknown[]>(([message, stack]) => fail(String(message), String(stack))),
    ])
    .unwrap();

  // JS_EVAL_FLAG_ASYNC: a script that may await, and gives a promise of { value }.
  const evaluate = (code: string) => world.evalCode(code, "code.js", 1 << 7);
  send({ type: "started" });
  try {
    let result = evaluate(job.code);
    // Models often write a function's body. Nothing has run yet, and the lines keep their numbers.
    if (result.error && world.dump(result.error).message === "return not in a function") {
      result = evaluate(`(async () => {${job.code}\n})()`);
    }
    if (result.error) {
      const { name, message, stack } = world.dump(result.error);
      fail(`${name}: ${message}`, stack);
    }
    // What the code has left to do may still print, so it goes before the report.
    runtime.executePendingJobs();
    world.callFunction(report, world.undefined, result.unwrap());
    runtime.executePendingJobs();
  } catch (error) {
    fail(String(error), "");
  }
  end({ type: "stuck" });
}
