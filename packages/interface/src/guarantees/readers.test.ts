import { memoryStore } from "@agent/infra";
import { expect, it, vi } from "vitest";
import { calling, collect, gate, setUp, toolOf } from "../harness.fixture.ts";

/** A run whose one reply is whatever the test has the model `say`, until `end`. */
async function speaking() {
  const [began, ended] = [gate(), gate()];
  const generate = async (_, { onDelta }) => {
    began.open(onDelta);
    return { content: [{ type: "text", text: await ended.opened }] };
  };
  const { start } = await setUp([], { model: { provider: "p", id: "m", generate } });
  const run = await start();
  const onDelta = await began.opened;
  const settle = () => new Promise((resolve) => setTimeout(resolve, 5));
  return {
    run,
    end: ended.open,
    say: (...texts) => settle().then(() => texts.map((text) => onDelta({ type: "text", text }))),
  };
}

const live = (events) =>
  events.flatMap(({ type, data }) => (type.startsWith("text.") ? (data.text ?? "retracted") : []));

it("gives a reader who joins or rejoins in the middle of a reply the text from its start", async () => {
  const { run, say, end } = await speaking();
  await say("one ", "two ");
  const after = (await collect(run.events({ follow: false }))).at(-1).id;
  const readers = [run.events(), run.events({ after })].map(collect);
  await say("three ", "four");
  end("one two three four");
  const whole = ["one two three ", "four"];
  expect((await Promise.all(readers)).map(live)).toEqual([whole, ["retracted", ...whole]]);
});

it.each(["goes on", "ends"])(
  "holds little for a reader who has stopped, and misses no text if the reply %s",
  async (how) => {
    const { run, say, end } = await speaking();
    const events = run.events();
    const words = Array.from({ length: 20_000 }, (_, at) => `${at} `);
    await say(...words);
    if (how === "ends") await Promise.all([end(`${words.join("")}last`), run.outcome()]);
    const reading = collect(events);
    await say("last");
    end(`${words.join("")}last`);
    const deltas = live(await reading);
    expect(deltas.join("")).toBe(`${words.join("")}last`);
    expect(deltas.length).toBeLessThan(3_000);
  },
);

it("reads a long run from the store only as fast as its reader goes", async () => {
  const store = memoryStore();
  const tools = [toolOf("look", "read", () => "x".repeat(10_000))];
  const script = [...Array.from({ length: 300 }, (_, n) => calling(["look", n])), "bye"];
  const { start } = await setUp(script, { tools, limits: { steps: 400 }, context: { summarize: "rules" } }, { store });
  const run = await start();
  const early = run.events();
  expect(await run.outcome()).toMatchObject({ status: "done" });
  const read = vi.spyOn(store, "read");
  const late = run.events();
  const first = await late.next();
  await new Promise((resolve) => setTimeout(resolve, 20));
  expect(read.mock.calls.length).toBeLessThan(3);
  const all = [first.value, ...(await collect(late))];
  expect(all.filter(({ type }) => type === "tool.finished")).toHaveLength(300);
  expect((await collect(early)).filter(({ id }) => id)).toEqual(all);
});

it("is not affected by a reader who changes its events", async () => {
  const vandalise = (value) => {
    for (const [key, inner] of Object.entries(value)) {
      if (typeof inner === "object" && inner !== null) vandalise(inner);
      else value[key] = "changed";
    }
  };
  const changed = gate();
  const look = toolOf("look", "read", () => changed.opened);
  const { start, model } = await setUp([calling(["look", 1]), "Done."], { tools: [look] });
  const run = await start();
  const alongside = collect(run.events());
  for await (const { type, data } of run.events()) {
    vandalise(data);
    if (type === "tool.started") changed.open("seen");
  }
  const stored = (events) => events.filter(({ id }) => id !== undefined);
  expect(stored(await alongside)).toEqual(await collect(run.events()));
  expect(JSON.stringify(model.requests)).not.toContain("changed");
  expect(await run.outcome()).toMatchObject({ status: "done", output: "Done.", usage: { modelCalls: 2 } });
});
