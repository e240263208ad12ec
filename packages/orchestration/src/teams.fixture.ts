import {
  agent,
  askingAll,
  boardTools,
  bossOf,
  callingOnce,
  flow,
  pipeline,
  saying,
  scriptedModel,
  toolOf,
  using,
} from "./harness.fixture.ts";

/** Counts what reaches the world: each write, and each request that a model really answers. */
export function world() {
  const [writes, models] = [[], []];
  const write = (name) => () => writes.push(name) && `${name} done`;
  const counted = (one) => models.push(one.model) && one;
  const writer = (name, more) => counted(using(name, toolOf(`${name}_write`, "write", write(name), more)));
  return { writes, write, counted, writer, requests: () => models.flatMap(({ requests }) => requests).length };
}

const approved = { needsApproval: true };

/** The ways in which runs work together. Each gives the root agent, its output, its writes and how many replies it needs. */
export const teams = {
  flow({ write, writer }) {
    const child = writer("child", approved);
    const run = async (_, ctx) => {
      const both = await Promise.all([ctx.step("a", write("a")), ctx.run("child", child, "go")]);
      await ctx.sleep("nap", 1);
      await ctx.board.write("note", "k", await ctx.ask("q", "Sure?"));
      return [...both, (await ctx.board.read("look", "k")).version, await ctx.step("b", write("b"), approved)];
    };
    return [flow({ name: "f", run }), ["a done", "child done", 1, "b done"], ["a", "b", "child"], 2];
  },
  "agent as a tool"({ writer, counted }) {
    const outer = counted(agent({ name: "outer", model: askingAll("w"), tools: [writer("w").asTool()] }));
    return [outer, "w done", ["w"], 4];
  },
  handoff({ write, counted }) {
    const model = scriptedModel(({ messages }) =>
      JSON.stringify(messages).includes("paid done") ? "bye" : { calls: [{ name: "pay" }] },
    );
    const billing = counted(
      agent({ name: "billing", model, tools: [toolOf("pay", "write", write("paid"), approved)] }),
    );
    const triage = counted(saying("triage", { calls: [{ name: "transfer_to_billing" }] }, { handoffs: [billing] }));
    return [triage, "bye", ["paid"], 3];
  },
  "parallel workers"({ writer, counted }) {
    const model = callingOnce(() => [{ name: "board_write", input: { key: "k", value: "v" } }]);
    const workers = [writer("a", approved), writer("b"), counted(agent({ name: "c", model, tools: boardTools }))];
    return [counted(bossOf(workers)), 'a done | b done | Stored "k" as version 1.', ["a", "b"], 8];
  },
  pipeline: ({ writer }) => [
    pipeline({ name: "p", agents: [writer("a"), writer("b", approved)] }),
    "b done",
    ["a", "b"],
    4,
  ],
  "two tries at the same work"({ writer }) {
    const child = writer("a");
    async function run(_, ctx) {
      await ctx.round("first", child, { repeatable: [] });
      return ctx.round("second", child, { repeatable: [], note: "Again." });
    }
    return [flow({ name: "f", run }), "a done", ["a"], 4];
  },
};
