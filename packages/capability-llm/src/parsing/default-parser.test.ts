import { textOf } from "@agent/contracts";
import fc from "fast-check";
import { expect, it } from "vitest";
import { defaultParser } from "./default-parser.ts";

const tools = [{ name: "pay" }];
const parse = (text, offered = tools) => defaultParser.parse({ content: [{ type: "text", text }] }, offered);
const callsIn = (text) =>
  parse(text)
    .content.filter(({ type }) => type === "call")
    .map((call) => call.name + call.arguments);
const block = '<tool_call>{"name":"pay","arguments":{"n":1}}</tool_call>';

it.each([
  [`Paying. ${block}\n${block}\n`, ['pay{"n":1}', 'pay{"n":1}']],
  [`I use the <tool_call> tag.\n${block}`, ['pay{"n":1}']],
  [`Like \`${block}\`, so:\n${block}`, ['pay{"n":1}']],
  [
    '<tool_call>{"id":7,"arguments": {"n": 12345678901234567891},"name":"pay"}</tool_call>',
    ['pay{"n": 12345678901234567891}'],
  ],
  ['<tool_call>{"name":"pay"}</tool_call>', ["pay{}"]],
])("finds the calls that end %j", (text, calls) => {
  expect(callsIn(text)).toEqual(calls);
});

it.each([
  `${block} is how I would do it.`,
  `\`\`\`\n${block}`,
  `They wrote:\n> ${block}`,
  `For example:\n\n    ${block}`,
  `Use \`${block}\``,
])("leaves a quoted call as text: %j", (text) => {
  expect(parse(text)).toEqual({ content: [{ type: "text", text }] });
});

it.each([
  block.slice(0, -12),
  block.slice(0, 30),
  `${block}<tool_call>{"name":</tool_call>`,
  '<tool_call>{"name":"pay","n":1}</tool_call>',
])("asks again for a call that it cannot read, and runs none beside it: %j", (text) => {
  expect(parse(text)).toEqual({ content: [], problem: expect.objectContaining({ code: "unparseable_call" }) });
});

it("never takes a call from reasoning, or when no tool is offered", () => {
  expect(parse(`<think>${block}`).content).toEqual([{ type: "reasoning", text: block }]);
  expect(callsIn(`${block}\n</think>\nNo.`)).toEqual([]);
  expect(parse(block, []).content).toEqual([{ type: "text", text: block }]);
});

it("streams the same text that it parses, wherever the reply is split", () => {
  const pieces = fc.array(
    fc.constantFrom("word", " ", "\n", "<", "<tool", "`", "```\n", block, "<tool_call>", "a < b"),
    { maxLength: 8 },
  );
  fc.assert(
    fc.property(
      fc.constantFrom("", "<think>a < b</think>\n"),
      pieces,
      fc.integer({ min: 1, max: 12 }),
      (thinking, rest, size) => {
        const reply = thinking + rest.join("");
        const shown = { text: "", reasoning: "" };
        const filter = defaultParser.stream(({ type, text }) => {
          shown[type] += text;
        }, tools);
        for (let at = 0; at < reply.length; at += size) filter.push({ type: "text", text: reply.slice(at, at + size) });
        filter.end();
        expect([shown.text.trim(), shown.reasoning]).toEqual([
          textOf(parse(reply).content).trim(),
          thinking && "a < b",
        ]);
      },
    ),
    { seed: 5, numRuns: 2000 },
  );
});
