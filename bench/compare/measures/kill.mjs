// The process is killed inside the second of two writes, after its effect. A new process then takes up the run.
import { setTimeout as sleep } from "node:timers/promises";
import { holds, of, report } from "../report.mjs";
import { coldRounds } from "../rounds.mjs";
import { check } from "../stage.mjs";

const script = { steps: 3 };
const setup = { effect: "write" };

export const takes = () => true;

async function killAndResume(stage, { isDurable }) {
  const doomed = stage.start();
  const { seen } = await stage.open(doomed, script, setup);
  const before = await doomed.call("observe", { hangsInCall: 2 });
  check({ ...seen, calls: before.calls.length }, { requests: 2, flawed: 0, calls: 2 });
  // Time for a checkpoint that is saved in the background.
  await sleep(300);
  await doomed.kill();

  // Where nothing is stored, all that an application can do is to send the input again.
  const heir = stage.start();
  await stage.open(heir, script, setup);
  const { calls, isAnswered, error } = await heir.call("observe", { resumes: isDurable });
  const [first, second] = [1, 2].map((step) => [...before.calls, ...calls].filter(({ a }) => a === step).length);
  return { first, second, ending: error ?? (isAnswered ? "finishes" : "ends with no answer") };
}

export async function measure(contenders) {
  const results = await coldRounds(contenders, { rounds: 1 }, killAndResume);
  const columns = {
    "Taken up by": ({ isDurable }) => (isDurable ? "resuming" : "starting over"),
    "Finished write ran": ({ first }) => `${first}x`,
    "Killed write ran": ({ second }) => `${second}x`,
    Then: ({ ending }) => ending,
  };
  const [first, second, ending] = ["first", "second", "ending"].map((key) => of(results, "belay-sqlite", key));
  const isSafe = ending && first === 1 && second === 1 && ending === "paused: unknown-outcome";
  return report("Killed inside a tool", results, columns, [
    holds("on SQLite, no write is repeated and a person is asked", isSafe),
  ]);
}
