// One contender, in a process that holds nothing else.
import { offer } from "./offer.mjs";
import { answerIn, resultOf } from "./work.mjs";

let contender;
let answer;
let calls = [];
let onCall = () => {};
let runsBegun = 0;

/** Resolves to whether the text that was streamed is the whole answer. */
async function stream(method, id) {
  let text = "";
  await contender[method]((delta) => {
    text += delta;
  }, id);
  return text === answer;
}

offer({
  async open({ module, resultBytes, deltas, ...setup }) {
    answer = answerIn(deltas).join("");
    async function execute(input) {
      calls.push(input);
      await onCall();
      return resultOf(input, resultBytes);
    }
    contender = await (await import(module)).open({ ...setup, execute });
  },

  async measure({ runs, isConcurrent }) {
    calls = [];
    let answered = 0;
    async function run() {
      if (await stream("run", `run-${++runsBegun}`)) answered++;
    }
    const [cpuBefore, began] = [process.cpuUsage(), performance.now()];
    if (isConcurrent) await Promise.all(Array.from({ length: runs }, run));
    else for (let left = runs; left > 0; left--) await run();
    const [{ user, system }, wallMs] = [process.cpuUsage(cpuBefore), performance.now() - began];
    const peakMiB = process.resourceUsage().maxRSS / 1024;
    return { cpuMs: (user + system) / 1000, wallMs, peakMiB, answered, calls: calls.length };
  },

  /** One run that may go wrong. With `hangsInCall`, that call never returns, and this resolves once it has begun. */
  observe: ({ resumes, hangsInCall }) =>
    new Promise((resolve) => {
      onCall = () => calls.length === hangsInCall && new Promise(() => resolve({ calls }));
      stream(resumes ? "resume" : "run", "observed").then(
        (isAnswered) => resolve({ calls, isAnswered }),
        (error) => resolve({ calls, error: String(error?.message ?? error) }),
      );
    }),

  close: () => contender.close?.(),
});
