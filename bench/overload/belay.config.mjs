// The overload benchmark's server: the paying agent, agents and flows that misbehave, and a key for each tenant.
// The limits on runs, streams and concurrency are the defaults.
import { agent, flow, tool, z } from "../../dist/index.js";
import paying from "../service/belay.config.mjs";
import { keyOf, secret, tenants } from "./tenants.mjs";

const { vendorUrl, clockOffsetMs = 0 } = JSON.parse(process.env.BENCH);

const realNow = Date.now;
let offsetMs = clockOffsetMs;
Date.now = () => realNow() + offsetMs;
process.on("message", (message) => {
  offsetMs = message.clockOffsetMs ?? offsetMs;
});

const answering = (name, content, more) =>
  agent({ name, model: { provider: "scripted", id: name, generate: async () => ({ content }) }, ...more });

const hang = tool({
  name: "hang",
  description: "A write that never settles.",
  input: z.object({}),
  timeoutMs: 500,
  execute: () => new Promise(() => {}),
});

const flows = {
  sleeper: (_, ctx) => ctx.sleep("nap", 59_000),
  "many-steps": (_, ctx) => Promise.all(Array.from({ length: 1_000 }, (_, at) => ctx.sleep(`nap ${at}`, 50))),
  "large-output": () => "x".repeat(1e6),
  "secret-step": (_, ctx) => ctx.step(`login ${secret}`, () => "done"),
  "odd-throw"() {
    throw { toJSON() {} };
  },
  fatal: () => process.exit(1),
};

export default {
  agents: [
    ...paying.agents,
    answering("talker", [{ type: "text", text: "word ".repeat(100) }]),
    answering("hanger", [{ type: "call", name: "hang", arguments: "{}" }], { tools: [hang] }),
    agent({
      name: "viewer",
      model: { provider: "openai-compatible", id: "m", baseUrl: vendorUrl, contextWindow: 128_000 },
    }),
    ...Object.entries(flows).map(([name, run]) => flow({ name, run })),
  ],
  secrets: [secret],
  server: {
    keys: tenants.map((scope) => ({ name: scope, key: keyOf(scope), scope, can: ["admin"] })),
    limits: paying.server.limits,
  },
};
