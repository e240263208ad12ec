// The tenants that make trouble. They have a process of their own, so that their work does not delay the quiet tenant's client.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { range } from "../service/service.mjs";
import { call, pay, request } from "./tenants.mjs";

const server = { url: process.argv[2] };
const stop = new AbortController();
const { signal } = stop;
const rest = (ms) => sleep(ms, undefined, { signal }).catch(() => {});

/** How often each kind of request got each answer. */
const answers = {};
/** The invoices whose runs the server has accepted. */
const accepted = [];
let lastInvoice = 1_000_000;

function note(kind, answer) {
  answers[kind] ??= {};
  const word = answer.error?.code ?? answer.status;
  answers[kind][word] = (answers[kind][word] ?? 0) + 1;
  return answer;
}

const send = async (kind, ...args) => note(kind, await call(server, ...args));
const start = (tenant, agent, more, query = "?wait=true") =>
  send(agent, tenant, `/v1/runs${query}`, { body: { agent, input: "Go.", ...more } });

/** Does `work` this many times, 32 at once. */
async function times(count, work) {
  let left = count;
  await Promise.all(
    range(32).map(async () => {
      while (left-- > 0 && !signal.aborted) await work();
    }),
  );
}

/** Starts one of the flood's payments, and tells whether it was accepted. */
async function flood() {
  const invoice = ++lastInvoice;
  const { runId } = await start("flood", "payer", { input: String(invoice) }, "");
  if (runId) accepted.push(invoice);
  return runId !== undefined;
}

const empties = (count) => `[${"{},".repeat(count - 1)}{}]`;
const bodies = {
  "300,000 parts": `{"agent":"talker","input":${empties(300_000)}}`,
  "3 million rows": `{"agent":"talker","input":"Go.","data":{"rows":${empties(3e6)}}}`,
  "5,000 rows": {
    agent: "talker",
    input: "Go.",
    data: { rows: range(5_000).map((id) => ({ id, name: `Row ${id}` })) },
  },
};
const jpegStart = Buffer.from("ffd8ffe0", "hex");

/** Each is the rest between two rounds, in milliseconds, and one round. */
const troubles = [
  [30_000, () => times(10_000, flood)],
  [
    0,
    async () => {
      const sleepers = [];
      await times(100, async () => sleepers.push((await start("flood", "sleeper", {}, "")).runId));
      const streams = [];
      const followed = sleepers.filter(Boolean);
      if (followed.length === 0) return rest(1_000);
      await times(4_000, async () => {
        const path = `/v1/runs/${followed[streams.length % followed.length]}/events`;
        const response = await request(server, "flood", path);
        note("stream", response.ok ? { status: "open" } : await response.json());
        if (response.ok) streams.push(response.body);
      });
      await rest(50_000);
      await Promise.all(streams.map((stream) => stream.cancel()));
    },
  ],
  [
    200,
    async () => {
      const invoice = ++lastInvoice;
      note("waiting payer", await pay(server, "odd", invoice));
      accepted.push(invoice);
    },
  ],
  [
    5_000,
    async () => {
      for (const [kind, body] of Object.entries(bodies)) await send(kind, "bodies", "/v1/runs?wait=true", { body });
    },
  ],
  [
    10_000,
    () => {
      const data = Buffer.concat([jpegStart, randomBytes(6e6)]).toString("base64");
      return start("photos", "viewer", { session: "album", input: [{ type: "image", mediaType: "image/jpeg", data }] });
    },
  ],
  [1_000, () => start("history", "large-output")],
  [200, () => start("history", "talker", { session: "long", input: "word ".repeat(100) })],
  [
    10_000,
    async () => {
      for (const path of ["runs?agent=payer&limit=1", "runs", "sessions", "sessions/long", "stats"])
        await send(`GET ${path}`, "history", `/v1/${path}`);
    },
  ],
  [
    20_000,
    async () => {
      for (const name of ["odd-throw", "secret-step", "many-steps"]) await start("odd", name);
      const { runId } = await start("odd", "hanger", {}, "");
      await rest(2_000);
      if (runId) await send("cancel", "odd", `/v1/runs/${runId}/cancel`, { method: "POST" });
    },
  ],
];

process.on("disconnect", () => process.exit());

// A waiting run takes memory, so the queue is filled before memory is measured.
await Promise.all(
  range(32).map(async () => {
    while (await flood());
  }),
);
process.send("full");

const rounds = troubles.map(async ([restMs, round]) => {
  for (; !signal.aborted; await rest(restMs)) await round();
});
await once(process, "message");
stop.abort();
await Promise.all(rounds);
process.send({ answers, accepted });
