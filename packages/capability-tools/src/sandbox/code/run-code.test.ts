import { describe, expect, it, onTestFinished, vi } from "vitest";
import { call } from "../sandbox.fixture.ts";
import { maxWaitMs, maxWorkers } from "./evaluate-code.ts";
import { runCode } from "./run-code.ts";

const run = (code, options = {}, signal = undefined) =>
  call(runCode({ timeoutMs: 30_000, ...options }), { code }, signal);
const atLimit = (pattern) => ({ code: "sandbox_limit", class: "correctable", message: expect.stringMatching(pattern) });

it.each([
  ["console.log('a', 1); console.error([2]); 6 * 7", "a 1\n[2]\n=> 42"],
  ["const n = await Promise.resolve(3)\nif (n) { n * 2 }", "=> 6"],
  ["(async () => { await 0; await 0; await 0; await 0; console.log('late') })(); Promise.resolve(1)", "late\n=> 1"],
  ["const n = await 2; return n // done", "=> 2"],
  ["console.log('中\\0😀')", "中\0😀"],
  ["let n = 1", "The code printed nothing and has no last value. Print with console.log."],
  [
    "const o = { m: new Map([[1, new Set([2n])]]), l: [NaN, undefined, new Date(0), new Uint8Array(1)] }; o.o = o",
    '=> {"m": Map {1: Set {2}}, "l": [NaN, undefined, 1970-01-01T00:00:00.000Z, [0]], "o": [Circular]}',
  ],
])("runs %j", async (code, expected) => {
  expect(await run(code)).toBe(expected);
});

it.each([
  ["console.log(1)\nnull.x", "TypeError: cannot read property 'x' of null\nAt line 2: null.x\nIt had printed:\n1"],
  ["\n\nlet = = 3", "SyntaxError: unexpected token in expression: '='\nAt line 3: let = = 3"],
  [
    "async function f() {\n  await 0; throw new Error('no')\n}\nf()",
    "Error: no\nAt line 2: await 0; throw new Error('no')",
  ],
  ["throw { a: 1 }", 'Uncaught {"a": 1}'],
  ["throw { get a() { throw 1 } }", "An error that cannot be shown"],
  ["throw 'x'.repeat(1e6)", `Uncaught ${"x".repeat(991)}`],
  ["await new Promise(() => {})", "The code waits for a promise that can never settle."],
  ["await import('node:fs')", "ReferenceError: could not load module 'node:fs'"],
])("says what is wrong with %j", async (code, message) => {
  await expect(run(code)).rejects.toMatchObject({ code: "code_threw", class: "correctable", message });
});

it("gives each call a fresh world with nothing of the host's", async () => {
  const tool = runCode();
  await call(tool, { code: "globalThis.kept = 1" });
  const code = `const world = console.log.constructor("return globalThis")();
    ["kept", "process", "require", "fetch", "std", "os", "JSON"].filter((name) => name in world)`;
  expect(await call(tool, { code })).toBe('=> ["JSON"]');
});

describe("limits", () => {
  it.each([
    "for (;;) try { for (;;); } catch {}",
    "/(a+)+$/.test('a'.repeat(60) + '!')",
    "Array.prototype.indexOf.call({ length: 2 ** 52 }, 1)",
    "for (;;) await 0",
  ])("stops %j in time", async (code) => {
    const result = run(`console.log("before"); ${code}`, { timeoutMs: 500 });
    await expect(result).rejects.toMatchObject(atLimit(/time limit of 500 ms.*\nbefore$/s));
  });

  it.each([
    "const all = []; for (;;) all.push({})",
    "const all = []; for (let n = 0; n < 20; n++) try { all.push(new Uint8Array(2 ** 20)) } catch {}",
    "new Uint8Array(2 ** 31 - 100)",
  ])("stops %j at the memory limit", async (code) => {
    const result = run(`console.log("before"); ${code}`, { memoryMb: 16 });
    await expect(result).rejects.toMatchObject(atLimit(/memory limit of 16 MB.*\nbefore$/s));
  });

  it("lets code use the memory that it was given", async () => {
    expect(await run("new Uint8Array(56 * 2 ** 20).fill(1).length / 2 ** 20")).toBe("=> 56");
  });

  it.each([
    ["for (;;) try { console.log('abc') } catch {}", "abc\nabc\nab"],
    ["'x'.repeat(1e7)", "xxxxxxxxxx"],
    ["new Array(1e9)", ".undefined"],
    ["String.prototype.slice = function () { return this }; 'x'.repeat(1e5)", "xxxxxxxxxx"],
  ])("stops %j at the output limit", async (code, kept) => {
    const result = run(code, { maxOutputChars: 10 });
    await expect(result).rejects.toMatchObject(atLimit(new RegExp(`output limit of 10 .*:\n${kept}$`, "s")));
  });

  it.each(["(function f() { f() })()", "JSON.parse('['.repeat(1e6))", "(".repeat(1e5)])(
    "survives stack overflow %#",
    async (code) => {
      await expect(run(code)).rejects.toMatchObject(atLimit(/stack limit/));
    },
  );

  it("allows deep recursion, and refuses huge code", async () => {
    expect(await run("const depth = (n) => n && 1 + depth(n - 1); depth(4000)")).toBe("=> 4000");
    await expect(run(" ".repeat(200_001))).rejects.toMatchObject(atLimit(/200000 characters/));
  });
});

describe("when every worker is taken", () => {
  /** Time moves only when the test moves it. Resolves once each worker's code is running. */
  async function occupy() {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const controller = new AbortController();
    onTestFinished(() => {
      controller.abort();
      vi.useRealTimers();
    });
    const start = () => run("for (;;);", { timeoutMs: 2 * maxWaitMs }, controller.signal).catch(String);
    const all = Promise.all(Array.from({ length: maxWorkers }, start));
    // Each has a timer for its wait, and once it runs, one for its deadline.
    while (vi.getTimerCount() < 2 * maxWorkers) await new Promise(setImmediate);
    return () => {
      controller.abort("aborted");
      return all;
    };
  }

  it("waits without spending the code's time, until an abort frees one", async () => {
    const release = await occupy();
    const waiting = run("1", { timeoutMs: 100 });
    await vi.advanceTimersByTimeAsync(maxWaitMs - 1);
    expect(new Set(await release())).toEqual(new Set(["aborted"]));
    expect(await waiting).toBe("=> 1");
  });

  it("gives up before the tool would time out", async () => {
    await occupy();
    const tool = runCode();
    const waiting = call(tool, { code: "1" }).catch((error) => error);
    await vi.advanceTimersByTimeAsync(tool.timeoutMs - 5_001);
    expect(await waiting).toMatchObject(atLimit(/stayed busy/));
  });
});
