// A Belay process that pauses runs, lists them and answers them.
import { setTimeout as sleep } from "node:timers/promises";
import { openRuntime } from "./contenders/belay.mjs";
import { offer } from "./offer.mjs";
import { median } from "./rounds.mjs";
import { answerIn, prompt, resultOf } from "./work.mjs";

const [lanes, pageSize] = [16, 100];

let runtime;
let calls = 0;

async function medianMs(items, act) {
  const times = [];
  for (const item of items) {
    const began = performance.now();
    await act(item);
    times.push(performance.now() - began);
  }
  return median(times);
}

async function fullPage(listing) {
  const page = await listing;
  if (page.length !== pageSize) throw new Error(`A page had ${page.length} entries.`);
  return page;
}

offer({
  async open(setup) {
    function execute(input) {
      calls++;
      return resultOf(input);
    }
    runtime = await openRuntime({ ...setup, execute, effect: "write", needsApproval: true });
  },

  async pause(count) {
    let left = count;
    async function lane() {
      while (left-- > 0) {
        const { status } = await (await runtime.start("adder", prompt)).outcome();
        if (status !== "paused") throw new Error(`A run was ${status}, and not paused.`);
      }
    }
    await Promise.all(Array.from({ length: lanes }, lane));
  },

  /** The second collection takes what the first one's finalizers let go of. */
  async memory() {
    globalThis.gc();
    await sleep(500);
    globalThis.gc();
    const { heapUsed, external, rss } = process.memoryUsage();
    return { heap: heapUsed + external, resident: rss };
  },

  async measure(count) {
    calls = 0;
    let answered = 0;
    const open = (await fullPage(runtime.interrupts())).slice(0, count);
    const interruptsMs = await medianMs(open, () => fullPage(runtime.interrupts()));
    const runsMs = await medianMs(open, () => fullPage(runtime.runs({ status: "paused" })));
    const answerMs = await medianMs(open, async ({ id }) => {
      const { output } = await (await runtime.answer(id, { type: "approve" })).outcome();
      if (output === answerIn().join("")) answered++;
    });
    return { interruptsMs, runsMs, answerMs, calls, answered };
  },
});
