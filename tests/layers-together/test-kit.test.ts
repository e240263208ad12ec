// A test that passes on the kit's fakes is worth something only if they behave as the real layers do.
import { describe, expect, it } from "vitest";
import { BelayError, ToolError } from "../../packages/contracts/src/index.ts";
import { describeStore } from "../../packages/infra/src/testing.ts";
import { collect, gate, setUp, untilAborted } from "../../packages/interface/src/harness.fixture.ts";
import * as real from "../../packages/interface/src/index.ts";
import * as fake from "../../packages/orchestration/src/harness.fixture.ts";
import { fakeStore, scriptedModel, takes, toolOf } from "../../tooling/test-kit/src/index.ts";

// The suite waits in real time for leases to run out.
describeStore("fake", () => fakeStore({ now: Date.now }), { describe, it });

const { calling } = fake;
const usage = { inputTokens: 100, outputTokens: 10 };
const price = { inputPerMTok: 1, outputPerMTok: 10 };
const failing = (error) => () => Promise.reject(error);
const hanging = (_, { signal }) => untilAborted(signal);
const paying = (execute, more, script = [calling(["pay", 5]), "ok"]) => ({
  script,
  tools: [toolOf("pay", "write", execute, more)],
});
const reconciling = (reconcile) =>
  paying(failing(new Error("lost")), { reconcile, settleMs: 0 }, [calling("pay"), calling("pay"), "ok"]);

/** Each makes an agent's options and its script. It is given `agent`, from whichever side it is played on. */
const cases = {
  "a result": () => paying(({ n }, { scope, data }) => ({ n, scope, data })),
  "converted and dropped arguments": () =>
    paying(({ n }) => n, {}, [{ calls: [{ name: "pay", input: { n: "5", other: 1 } }] }, "ok"]),
  "transformed arguments": () => paying(({ n }) => n, { validate: ({ n }) => ({ ok: true, value: { n: n * 100 } }) }),
  "bad arguments": () => paying(() => "", takes({ to: "string" })),
  "an unknown tool": () => paying(() => "", {}, [calling("absent"), "ok"]),
  "the same call and another": () => paying(() => "", {}, [calling(["pay", 1], ["pay", 1], ["pay", 2]), "ok"]),
  "calls with one key": () => paying(() => "", { key: () => "k" }, [calling(["pay", 1], ["pay", 2]), "ok"]),
  "an approval": () => paying(() => "", { needsApproval: ({ n }) => n > 1, approvalTimeoutMs: 9_000, untrusted: true }),
  "a question": () => paying(() => "", { effect: "read", question: ({ n }) => ({ message: `${n}?` }) }),
  "a refusal": () => paying(failing(new ToolError("No.", { class: "fatal", code: "no" }))),
  "a write that throws": () => paying(failing(new Error("lost"))),
  "a write that times out": () => paying(() => gate().opened, { timeoutMs: 20 }),
  "a write that was found": () => reconciling(() => ({ happened: true })),
  "a write that was found, with its output": () => reconciling(() => ({ happened: true, output: { receipt: 9 } })),
  "a write that was not found": () => reconciling(() => ({ happened: false })),
  "a reconcile that cannot tell": () => reconciling(() => undefined),
  "a reconcile that gives nonsense": () => reconciling(() => false),
  "a read that is cancelled": () => ({ ...paying(hanging, { effect: "read" }), limits: { durationMs: 1_000 } }),
  "a priced reply": () => ({ script: [{ reasoning: "Hm.", text: "It is so.", usage }], price }),
  "a reply with no usage": () => ({ script: ["ok"], price }),
  "an outage": () => ({ script: [new BelayError("outage", "503", { class: "transient", usage }), "ok"], price }),
  "a model that throws": () => ({ script: [new Error("bug")] }),
  "a model that times out": () => ({ model: { ...scriptedModel([hanging, "ok"]), timeoutMs: 500 } }),
  "unusable replies": () =>
    paying(() => "", {}, ["", { reasoning: "Hm." }, { ...calling("pay"), finish: "length" }, "ok"]),
  "a child": (agent) => ({
    script: [{ calls: [{ name: "w", input: { task: "dig" } }] }, "ok"],
    workers: [agent({ name: "w", model: scriptedModel(["dug"]) })],
  }),
};

/** Every task's result, without what may differ: ids, times, hashes, and the advice that a model is given. */
async function resultsOn(setUpOn, agent, make) {
  const [results, hashes] = [[], []];
  const executor = (standard) => ({
    async execute(task, options) {
      const deltas = [];
      const result = await standard.execute(task, { ...options, onDelta: (delta) => deltas.push(delta) });
      results.push({ task: task.action ?? task.kind, deltas, ...result });
      return result;
    },
  });
  const { script = [], ...options } = make(agent);
  const { start } = await setUpOn(script, options, { executor });
  await collect((await start("go", { scope: "acme", data: { tier: 1 } })).events());
  const numbered = (hash) => (hashes.includes(hash) ? hashes.indexOf(hash) : hashes.push(hash) - 1);
  const plain = (key, value) => {
    if (key === "taskId" || key === "durationMs") return typeof value;
    if (key === "identity" || key === "fingerprint") return [value].flat().map(numbered);
    if (key === "problem") return value?.code;
    return key === "message" ? value.replace(/ Nothing ran\..*|(?<=^Model "\S+") (?!threw).*/, "") : value;
  };
  return JSON.parse(JSON.stringify(results, plain));
}

it.each(Object.keys(cases))("the fake executor gives what the real one gives for %s", async (name) => {
  const expected = await resultsOn(setUp, real.agent, cases[name]);
  expect(expected).not.toEqual([]);
  expect(await resultsOn(fake.setUp, fake.agent, cases[name])).toEqual(expected);
});
