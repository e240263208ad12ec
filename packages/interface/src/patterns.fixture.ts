import { expect } from "vitest";
import { toolOf } from "./harness.fixture.ts";
import { agent, builtins, evaluators, flow, pipeline, planner, reflect, roundTable, supervisor } from "./index.ts";
import { askingAll, callingOnce, saying, taskOf, using } from "./team.fixture.ts";
import { scriptedModel } from "./testing.ts";

/** Counts what reaches the world: each write, and each request that a model really answers. */
export function world() {
  const [writes, models] = [[], []];
  const write = (name) => () => {
    writes.push(name);
    return `${name} done`;
  };
  const counted = (one) => {
    models.push(one.model ?? one);
    return one;
  };
  const writer = (name, more) => counted(using(name, toolOf(`${name}_write`, "write", write(name), more)));
  return { writes, write, counted, writer, requests: () => models.flatMap(({ requests }) => requests).length };
}

const approved = { needsApproval: true };
const subtask = (id, worker, ...dependsOn) => ({ id, worker, task: `do ${id}`, dependsOn });

// Each gives the agent, its output, its writes and how many replies it needs.
export const patterns = {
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
    const steps = (request) =>
      JSON.stringify(request.messages).includes("paid done") ? "bye" : { calls: [{ name: "pay" }] };
    const billing = counted(
      agent({ name: "billing", model: scriptedModel(steps), tools: [toolOf("pay", "write", write("paid"), approved)] }),
    );
    return [
      counted(saying("triage", { calls: [{ name: "transfer_to_billing" }] }, { handoffs: [billing] })),
      "bye",
      ["paid"],
      3,
    ];
  },
  supervisor({ writer, counted }) {
    const model = callingOnce(() => [{ name: "board_write", input: { key: "k", value: "v" } }]);
    const workers = [
      writer("a", approved),
      writer("b"),
      counted(agent({ name: "c", model, tools: [builtins.board()] })),
    ];
    const boss = counted(supervisor({ name: "boss", model: askingAll("a", "b", "c"), workers }));
    return [boss, 'a done | b done | Stored "k" as version 1.', ["a", "b"], 8];
  },
  pipeline: ({ writer }) => [
    pipeline({ name: "p", agents: [writer("a"), writer("b", approved)] }),
    "b done",
    ["a", "b"],
    4,
  ],
  planner({ writer, counted }) {
    const plans = (request) => {
      if (taskOf(request).includes("The results")) return "all done";
      const again = taskOf(request).includes("These failed");
      return JSON.stringify({
        subtasks: again ? [subtask("3", "b")] : [subtask("1", "a"), subtask("2", "broken", "1")],
      });
    };
    const broken = counted(saying("broken", "no JSON", { output: { type: "object" }, limits: { corrections: 0 } }));
    const workers = [writer("a"), broken, writer("b", approved)];
    return [planner({ name: "p", model: counted(scriptedModel(plans)), workers }), "all done", ["a", "b"], 8];
  },
  "round table"({ write, counted }) {
    const proposes = toolOf("book", "write", () => write("book")() && '{"type":"propose","content":"noon"}', approved);
    const peers = [counted(using("a", proposes)), counted(saying("b", '{"type":"accept"}'))];
    return [roundTable({ name: "t", peers }), expect.objectContaining({ agreed: true, proposal: "noon" }), ["book"], 3];
  },
  reflection({ writer, counted }) {
    const model = counted(scriptedModel(() => '{"problems":["dull"],"score":5}'));
    const judged = reflect(writer("a"), {
      maxRounds: 2,
      evaluators: [evaluators.rubric({ model, rubric: "Be bold." })],
    });
    return [judged, "a done", ["a"], 6];
  },
  "reflection around a supervisor whose worker needs approval"({ writer, counted }) {
    const editor = counted(saying("editor", (task) => (task.includes("fell short") ? "polished" : "rough")));
    const boss = counted(
      supervisor({ name: "boss", model: askingAll("payer", "editor"), workers: [writer("payer", approved), editor] }),
    );
    return [
      reflect(boss, { evaluators: [evaluators.rules({ contains: "polished" })] }),
      "payer done | polished",
      ["payer"],
      10,
    ];
  },
};
