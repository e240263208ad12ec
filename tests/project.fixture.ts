import { spawn } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, vi } from "vitest";
import { folderWith } from "../packages/interface/src/folder.fixture.ts";

export { folderWith };

export const root = fileURLToPath(new URL("..", import.meta.url));

/** The machine's extra certificates, for a process that reaches a registry or a model hub. */
export const certificates = { NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS };

/** What npm needs to reach its registry. It keeps its settings in variables that other processes are not given. */
export const npmEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^npm_config_(registry|cache|cafile)$/i.test(name)),
  ),
  ...certificates,
};

/**
 * The environment without anything that would choose a model or a profile.
 * It also leaves out the extra certificates, which Node 20 spends a tenth of a second reading at every start.
 */
export const cleanEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/_API_KEY$|^BELAY_(?!CACHE_DIR)|^NODE_(ENV|EXTRA_CA_CERTS)$|^INIT_CWD$|^npm_/.test(name),
  ),
);

/** A process that is killed after the test if it is still running. With a null `input`, its standard input stays open. */
export function launch(command, args, { input = "", env = {}, cwd = root } = {}) {
  const child = spawn(command, args, { cwd, env: { ...cleanEnv, ...env } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  child.stdin.on("error", () => {});
  if (input !== null) child.stdin.end(input);
  const ended = new Promise((resolve) =>
    child.on("close", (code, signal) => resolve({ code: code ?? signal, ...output })),
  );
  return Object.assign(ended, { child, output });
}

/** TypeScript 7, which is what a user installs today, and ten times as fast as version 6. */
export const compiler = join(root, "node_modules/typescript-native/bin/tsc");

/** A user's project, with the built package linked in. */
export function project(files = {}) {
  const folder = folderWith(files);
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(root, join(folder, "node_modules/belay-agent"), "junction");
  const belay = (args, options = {}) =>
    launch(process.execPath, [join(root, "dist/belay.js"), ...args], { cwd: folder, ...options });
  const read = (name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : "");
  const json = async (...args) => {
    const { code, stdout } = await belay([...args, "--json"]);
    return { code, value: JSON.parse(stdout) };
  };
  /** A command that stays up, once it is ready. With a `url` it has `api`, which gives a response's JSON. */
  const stay = async (args, options) => {
    const started = belay([...args, "--json"], options);
    await eventually(() => expect(started.output).toMatchObject({ stdout: expect.stringContaining("\n") }));
    const { url, error } = JSON.parse(started.output.stdout);
    if (error) throw new Error(error.message);
    const api = async (path, body) =>
      (await fetch(url + path, body && { method: "POST", body: JSON.stringify(body) })).json();
    return { url, api, child: started.child, output: started.output, ended: started };
  };
  return { folder, belay, read, json, stay };
}

export const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });

/** A server on loopback, closed after the test or by `signal`. Resolves to its address. */
export async function listen(handler, signal) {
  const server = createServer(handler);
  await new Promise((resolve) => server.listen({ port: 0, host: "127.0.0.1", signal }, resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/** Speaks Chat Completions. `reply` gives text, a list of `[tool, input]`, or nothing to leave the stream open. */
export async function modelServer(reply) {
  const requests = [];
  const stopping = new AbortController();
  const origin = await listen(async (request, response) => {
    let body = "";
    for await (const chunk of request.setEncoding("utf8")) body += chunk;
    const { messages } = JSON.parse(body);
    requests.push(messages);
    const given = await reply(messages);
    const send = (delta, finish_reason) =>
      response.write(`data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`);
    if (given === undefined) return send({ content: "Let me think" });
    if (typeof given === "string") send({ content: given }, "stop");
    else
      send(
        {
          tool_calls: given.map(([name, input], index) => ({
            index,
            function: { name, arguments: JSON.stringify(input) },
          })),
        },
        "stop",
      );
    return response.end();
  }, stopping.signal);
  return {
    requests,
    stop: () => stopping.abort(),
    env: { BELAY_MODEL: "openai-compatible/m", BELAY_BASE_URL: `${origin}/v1` },
  };
}

/**
 * A project whose tools append to ledger.txt. A tool hangs while a file named hang-<tool> exists. Once a tool has started,
 * signals.txt notes each signal that the command has handled. `agent` is the text of more options.
 */
export async function shopProject(reply, agent = "") {
  const server = await modelServer(reply);
  const shop = project({
    ".env": Object.entries(server.env)
      .map(([name, value]) => `${name}=${value}\n`)
      .join(""),
    "belay.config.mjs": `import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { agent, builtins, tool } from "belay-agent";
const recorded = (name, effect) => tool({ name, effect, description: name, input: { properties: { n: { type: "integer" } } }, version: process.env.VERSION, async execute({ n = "" }) {
  console.log("a tool's own output");
  // Only beside the command's own listener, since a listener alone would keep the signal from ending the process.
  for (const signal of ["SIGINT", "SIGTERM"])
    if (process.listenerCount(signal) === 1) process.once(signal, () => appendFileSync("signals.txt", signal));
  appendFileSync("ledger.txt", name + n + " ");
  while (existsSync("hang-" + name)) await sleep(20);
  return name + " done";
} });
export default { agents: [agent({ name: "shop", model: "auto", tools: [recorded("look", "read"), recorded("refund", "write"), builtins.askPerson()], ${agent} })],
  onInterrupt: ({ kind }) => sleep(100).then(() => appendFileSync("notified.txt", kind + " ")) };
`,
  });
  return { ...shop, requests: server.requests };
}

/** Looks, refunds, then answers with the last result. */
export function refunding(messages) {
  const results = messages.filter(({ role }) => role === "tool");
  return [[["look", {}]], [["refund", {}]]][results.length] ?? `Result: ${results.at(-1).content}`;
}
