// The program that wrote the stores beside it. An approval is bound to its tool, so change nothing here: only add.
import { agent, builtins, flow, tool, z } from "../../dist/index.js";
import { scriptedModel } from "../../dist/testing.js";

/** The options of a runtime. `hang` is awaited by the calls that a crash is to cut off. */
export function program({ refunds = [], hang = () => {} } = {}) {
  const refund = tool({
    name: "refund",
    description: "Refund an order.",
    input: z.object({ cents: z.int() }),
    needsApproval: ({ cents }) => cents > 100,
    async execute({ cents }) {
      refunds.push(cents);
      if (cents === 13) await hang();
      return `refunded ${cents}`;
    },
  });
  const look = tool({
    name: "look",
    description: "Look at an order.",
    input: z.object({ lines: z.int() }),
    effect: "read",
    async execute({ lines }) {
      if (lines === 13) await hang();
      return "订单 🧗\n".repeat(lines);
    },
  });
  /** Takes an input such as `refund {"cents":5}` as the call to make, and answers with the start of its result. */
  const model = scriptedModel(({ messages }) => {
    const [part] = messages.at(-1).content;
    if (part.type === "result") return `Result: ${part.content[0].text.slice(0, 11)}`;
    const [, name, input] = /^(\w+) (\{.*)/.exec(part.text) ?? [];
    return name ? { calls: [{ name, input: JSON.parse(input) }] } : `Heard ${messages.length}`;
  });
  const shop = agent({ name: "shop", model, tools: [refund, look, builtins.askPerson()] });
  const boss = agent({ name: "boss", model, tools: [shop.asTool()] });
  const batch = flow({
    name: "batch",
    run: async (input, ctx) => [
      await ctx.step("first", () => refunds.push(1) && "one"),
      await ctx.run("second", shop, input),
    ],
  });
  const embed = async (texts) => texts.map((text) => (/sail|boat/.test(text) ? [1, 0] : [0, 1]));
  return { agents: [shop, boss, batch], memory: { embedding: { id: "toy", embed } }, sweepMs: false };
}
