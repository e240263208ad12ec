// The agent of the load and chaos benchmarks. Given a number, it pays that invoice once and says so.
import { appendFileSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { agent, tool, z } from "../../dist/index.js";

const { attemptsFile, settleMs, deltaMs, approveEvery, together, atOnce } = JSON.parse(process.env.BENCH);

const pay = tool({
  name: "pay",
  description: "Pay an invoice.",
  input: z.object({ invoice: z.int() }),
  needsApproval: ({ invoice }) => invoice % approveEvery === 0,
  settleMs,
  // Every attempt is logged, and the idempotency key is ignored. A crash can fall on either side of the entry.
  async execute({ invoice }) {
    await pause(deltaMs);
    while (!logAttempt(invoice)) await sleep(100);
    await pause(deltaMs);
    return `paid ${invoice}`;
  },
  reconcile: ({ invoice }) =>
    `\n${readFileSync(attemptsFile, "utf8")}`.includes(`\n${invoice}\n`)
      ? { happened: true, output: `paid ${invoice}` }
      : { happened: false },
});

/** The log stands for another machine's, so a benchmark that limits this process's files must only delay it. */
function logAttempt(invoice) {
  try {
    appendFileSync(attemptsFile, `${invoice}\n`);
    return true;
  } catch (error) {
    if (error.code !== "EFBIG") throw error;
    return false;
  }
}

const pause = (ms) => ms > 0 && sleep(ms);

/** Lets nobody on until `together` runs wait and the client says that it follows them all, which proves that so many stream at once. */
const waiting = [];
function meet() {
  return new Promise((resolve) => {
    if (waiting.push(resolve) === together + 1) for (const release of waiting.splice(0)) release();
  });
}

const model = {
  provider: "scripted",
  id: "payer",
  async generate({ messages }, { onDelta }) {
    const invoice = Number(messages.find(({ role }) => role === "user").content[0].text);
    const isFirst = messages.at(-1).role === "user";
    if (isFirst && together) await meet();
    const words = (
      isFirst
        ? "I will now pay the invoice that you have named. "
        : `All is well, and invoice ${invoice} has now been paid.`
    ).match(/\S+ ?/g);
    for (const text of words) {
      await pause(deltaMs);
      onDelta({ type: "text", text });
    }
    const call = { type: "call", name: "pay", arguments: JSON.stringify({ invoice }) };
    return { content: [{ type: "text", text: words.join("") }, ...(isFirst ? [call] : [])] };
  },
};

process.on("message", (message) => {
  if (message === "following") return meet();
  globalThis.gc();
  process.send(process.memoryUsage());
});
process.on("disconnect", () => process.exit(1));

export default {
  agents: [agent({ name: "payer", model, tools: [pay] })],
  concurrency: { sessions: atOnce, models: atOnce, tools: atOnce },
  server: { limits: { requestsPerMinute: 1e9 } },
};
