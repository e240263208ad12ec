import { createServer } from "node:http";
import { memoryStore } from "@agent/infra";
import { collect } from "@agent/test-kit";
import { onTestFinished, vi } from "vitest";
import { createRuntime, tool, z } from "./index.ts";
import { scriptedModel } from "./testing.ts";

export { calling, collect, gate, transcript, untilAborted } from "@agent/test-kit";
export { folderWith } from "./folder.fixture.ts";
export { mortal } from "./testing/mortal-store.ts";

/** A runtime with the one agent "a", closed after the test. */
export async function setUp(script, agentOptions = {}, { store = memoryStore(), ...runtimeOptions } = {}) {
  const model = scriptedModel(script, { price: agentOptions.price });
  const { price: _, ...options } = agentOptions;
  const agents = [{ name: "a", model, retry: { baseMs: 1 }, ...options }];
  const runtime = await createRuntime({ agents, store, ...runtimeOptions });
  onTestFinished(() => runtime.close());
  const start = (input = "go", runOptions = {}) => runtime.start("a", input, runOptions);
  return { runtime, model, store, start, run: async (...args) => (await start(...args)).outcome() };
}

/** A tool that takes `{ n? }`. */
export const toolOf = (name, effect, execute, more = {}) =>
  tool({ name, description: name, input: z.object({ n: z.int().optional() }), effect, execute, ...more });

/** For the rest of the test, time moves only by `pass`. */
export function fakeClock() {
  vi.useFakeTimers({ toFake: ["Date", "setTimeout", "clearTimeout", "setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
}

/** Moves the fake clock on, letting whatever is due run before and after. */
export async function pass(ms) {
  for (const step of [ms, 0]) {
    for (let turn = 0; turn < 20; turn++) await new Promise(setImmediate);
    await vi.advanceTimersByTimeAsync(step);
  }
}

/** A server on loopback. `respond` is given each parsed body, the response and the request's number from 1. */
export async function modelServer(respond) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const chunks = await collect(request);
    requests.push({ headers: request.headers, url: request.url, body: JSON.parse(Buffer.concat(chunks)) });
    respond(requests.at(-1).body, response, requests.length);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  return { requests, model: { provider: "openai-compatible", id: "m", baseUrl } };
}

export const sse = (delta, finish_reason = null) =>
  `data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`;
