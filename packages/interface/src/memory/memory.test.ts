import { textOf } from "@agent/contracts";
import { expect, it } from "vitest";
import { setUp, toolOf } from "../harness.fixture.ts";
import { agent, createRuntime, openStore } from "../index.ts";
import { scriptedModel } from "../testing.ts";

const call = (name, input) => ({ calls: [{ name, input }] });
const lastResult = ({ messages }) => textOf(messages.at(-1).content[0].content);

it("works with no set-up in the in-memory shortcut", async () => {
  const model = scriptedModel([
    call("remember", { text: "用户对花生过敏" }),
    "好",
    call("recall", { query: "花生" }),
    lastResult,
  ]);
  const helper = agent({ name: "a", model, memory: true });
  await helper.run("记住");
  expect((await helper.run("花生？")).output).toContain("用户对花生过敏");
});

it.each([
  [(memory) => memory.store(" "), /text: this must not be empty/],
  [(memory) => memory.store("x".repeat(10_001)), /Use ingest/],
  [(memory) => memory.store({ text: "a", importance: 5 }), /importance: this must be at most 1/],
  [(memory) => memory.forget(), /The threshold: this is missing/],
  [(memory) => memory.ingest("a", {}), /source: this is missing/],
])("refuses bad input (%#)", async (use, message) => {
  await expect(use((await setUp([])).runtime.memory())).rejects.toThrow(message);
});

it("refuses at start what could not work", async () => {
  const start = (options, runtime) =>
    createRuntime({ agents: [{ name: "a", model: scriptedModel([]), memory: true, ...options }], ...runtime });
  await expect(start({ tools: [toolOf("recall", "read", () => "")] })).rejects.toThrow(
    /tool named "recall", a name that Belay uses/,
  );
  await expect(start({}, { store: { ...(await openStore("memory")), memory: undefined } })).rejects.toThrow(
    /keeps no long-term memory/,
  );
  await expect(start({}, { memory: { embedding: { provider: "anthropic", id: "m", apiKey: "k" } } })).rejects.toThrow(
    /no OpenAI-compatible embeddings/,
  );
  await expect(start({}, { memory: { embeddings: "local" } })).rejects.toThrow(/Did you mean "embedding"/);
});

it("keeps a credential out of a key, and out of a document where a chunk would end in it", async () => {
  const secret = "Hunter2HUNTER2hunter2Hunter2";
  const memory = (await setUp([], {}, { secrets: [secret] })).runtime.memory();
  await memory.store({ text: "A login.", key: secret });
  await memory.ingest("x".repeat(985) + secret, { source: "dump" });
  expect(JSON.stringify(await memory.list())).toMatch(/^(?!.*hunter).*redacted/i);
});

it("refuses a page after something that is gone, which would look like the end of its list", async () => {
  const { runtime } = await setUp([]);
  for (const list of [runtime.memory().list, runtime.sessions, runtime.runs, runtime.interrupts]) {
    await expect(list({ after: "gone" })).rejects.toThrow('"gone" to list after');
  }
});
