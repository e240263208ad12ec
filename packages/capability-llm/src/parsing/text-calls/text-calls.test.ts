import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parsers } from "../parsers.ts";
import { react, read, tagged, untagged } from "./formats.fixture.ts";

const { auto } = parsers;
const awkward = [
  "a",
  " b",
  '"',
  "'",
  "\\",
  "{",
  "}",
  "]",
  "\n.",
  "`",
  "é🙂",
  "<tool_call>",
  "</tool_call>",
  "[TOOL_CALLS]",
  "Action: x",
  ")]",
];
const title = fc.array(fc.constantFrom(...awkward), { maxLength: 6 }).map((pieces) => `t${pieces.join("")}`);
const call = fc.oneof(
  fc.record({ name: fc.constant("save_note"), input: fc.record({ title }) }),
  fc.constant({ name: "notes.list", input: {} }),
);
const calls = fc.array(call, { minLength: 1, maxLength: 3 });
const size = fc.integer({ min: 1, max: 40 });
const holds = (...args) => fc.assert(fc.property(...args), { seed: 7, numRuns: 150 });
const note = [{ name: "save_note", input: { title: "Ferry" } }];

describe.each(Object.entries({ ...tagged, ...untagged }))("calls written as %s", (format, write) => {
  it("are recovered whole, and none of their markup is streamed", () => {
    const leadIn = format in tagged ? fc.constantFrom("", "One moment.\n", "Saving it. ") : fc.constant("");
    holds(calls, leadIn, fc.constantFrom("", "<think>Hm.</think>\n"), size, (made, lead, thinking, piece) => {
      const text = lead.trim();
      expect(read(auto, `${thinking}${lead}${write(made)}\n`, piece)).toMatchObject({
        calls: made,
        text,
        shown: text,
        problem: undefined,
      });
    });
  });

  it("never run when they are cut short, quoted, followed by prose or inside reasoning", () => {
    const written = write(note);
    for (let end = 0; end < written.length; end++) {
      // A cut that takes only closing tags leaves a whole call.
      const { calls: found } = read(auto, written.slice(0, end));
      expect(found, written.slice(0, end)).toEqual(end > written.indexOf("Ferry") + 6 && found.length > 0 ? note : []);
    }
    const quoted = [
      `Like this:\n~~~~\n${written}\n~~~~`,
      `They wrote:\n> ${written.replaceAll("\n", "\n> ")}`,
      `${written}\nThat is how it is done.`,
    ];
    for (const text of quoted)
      expect(read(auto, text)).toMatchObject({ calls: [], text: text.trim(), shown: text.trim(), problem: undefined });
    for (const text of [
      `<think>${written}`,
      `<think>${written}</think>`,
      `${written}\n</think>\nNo.`,
      `Well. <think>\n${written}`,
    ]) {
      expect(read(auto, text).calls).toEqual([]);
    }
  });

  it("may hold 200 KB that arrives 20 bytes at a time", () => {
    const large = [{ name: "save_note", input: { title: 'Say "<{[hi]}>" now. '.repeat(10_000) } }];
    expect(read(auto, write(large), 20)).toMatchObject({ calls: large, shown: "" });
  });
});

it.each([
  [
    "[save_note(title='It\\'s', days=-2, more={\"a\": [True, None,]},)]",
    { title: "It's", days: -2, more: { a: [true, null] } },
  ],
  [
    "<function=save_note><parameter=title>\nnull\n</parameter><parameter=days>null</parameter></function>",
    { title: "null", days: null },
  ],
  [
    "<function=save_note><parameter=title>\n  a </parameter> b\n\n</parameter></function>",
    { title: "  a </parameter> b\n" },
  ],
  ['{"action": "save_note", "action_input": {"title": "a"}}', { title: "a" }],
  [
    'Hm.</think><tool_call>{"name":"save_note","arguments":{"title":"a</think>b"}}</tool_call>',
    { title: "a</think>b" },
  ],
  ['<tool_call>{"name":"save_note","arguments":{"title":"a</think>b"}}</tool_call>', { title: "a</think>b" }],
  ["<function=save_note>\n<parameter=title>\na\n</think>\nb\n</parameter>\n</function>", { title: "a\n</think>\nb" }],
  ['{"id": "1", "name": "functions.save_note", "arguments": {"title": "a"}}', { title: "a" }],
  ['{"type": "tool_use", "name": "save_note", "input": {"title": "a"}}', { title: "a" }],
  ["save_note\n<arg_key>title</arg_key><arg_value>a</arg_value></tool_call>", { title: "a" }],
  [
    '<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant to=functions.save_note<|channel|>commentary json<|message|>{"title":"a"}',
    { title: "a" },
  ],
])("reads %j", (text, input) => {
  expect(read(auto, text).calls).toEqual([{ name: "save_note", input }]);
});

it.each([
  '[save_note("Ferry")]',
  "[save_note(title=name)]",
  '[save_note(title="a" "b")]',
  '{"name": "save_note", "arguments": {"title": "a",}}',
  '[{"name": "save_note", "arguments": {}}, {"name": "other", "arguments": {}}]',
  "<function=save_note>\n<parameter=title>\na\n<parameter=days>\n2\n</parameter>\n</function>",
  "<function=save_note><parameter=title>a</parameter><parameter=title>b</parameter></function>",
  "<tool_call>save_note(title='a')</tool_call>",
  "[TOOL_CALLS]save_note",
])("asks again for %j, and shows none of it", (text) => {
  expect(read(auto, text)).toMatchObject({ calls: [], problem: "unparseable_call", shown: "" });
});

it.each([
  "I will call save_note with the title Ferry.",
  "Good idea. Let me use the `pay` tool.",
  "I'll store that by calling save_note. One moment please.",
  "Calling notes.list now...",
  "好的。我将调用 save_note 工具。",
  'save_note(title="Ferry")',
  'I\'ll save it:\n```json\n{"name": "save_note", "arguments": {"title": "Ferry"}}\n```',
  react(note),
])("asks for a call that is only described to be made: %j", (text) => {
  expect(read(auto, text)).toMatchObject({ calls: [], problem: "described_call" });
});

it.each([
  "I used save_note, and the note is stored.",
  "Shall I call save_note?",
  "If you like, I will call save_note.",
  "I will not call save_note.",
  "I will use the pay that you get on Friday.",
  "I can use save_note and notes.list.",
  "I'll call you tomorrow about save_note.",
  "Using save_note, I stored the ferry times.",
  'An example:\n```json\n{"name": "save_note", "arguments": {"title": "Ferry"}}\n```',
  '{"name": "other", "arguments": {}}',
  '{"name": "pay", "amount": 3}',
  '{"name": "save_note", "description": "Saves.", "parameters": {"type": "object"}}',
  '{"example": "<tool_call>{\\"name\\": \\"pay\\", \\"arguments\\": {}}</tool_call>"}',
  '{"plan": {"name": "pay", "arguments": {}}}',
  "Models wrap their calls in <tool_call>.",
  "The tag </think> ends a thought.",
  "The closing tag is **</think>** and comes last.",
  "Use <tool_call> tags (like XML) for that. Anything else?",
  "Tell me the title and I will call save_note.",
  "Using save_note, Ferry: stored.",
  "save_note(title) stores a note (in your list).",
])("takes as an answer: %j", (text) => {
  expect(read(auto, text)).toMatchObject({ calls: [], text, shown: text, problem: undefined });
});

it("streams an answer as it comes, also one in JSON or a fence", () => {
  for (const text of [
    '{"name": "Hanoi", "list": [1, {"a": 2}]}',
    "```js\nif (a < b) go();\n```\nDone",
    "See [1] and <b>this</b>",
  ]) {
    let shown = "";
    const filter = auto.stream(
      (delta) => {
        shown += delta.text;
      },
      [{ name: "pay" }],
    );
    for (const character of text) filter.push({ type: "text", text: character });
    expect(shown).toBe(text);
  }
});

it("streams the text that it parses, and never throws, whatever the reply holds", () => {
  const pieces = [
    ...Object.values({ ...tagged, ...untagged }).map((write) => write(note)),
    ...awkward,
    "word ",
    "```\n",
    "> ",
    '{"name":"pay"',
  ];
  const piece = fc
    .tuple(fc.constantFrom(...pieces), fc.option(fc.nat(60)))
    .map(([text, end]) => text.slice(0, end ?? undefined));
  const property = fc.property(fc.array(piece, { maxLength: 5 }), size, (all, length) => {
    const { shown, text } = read(auto, all.join(""), length);
    expect(shown).toBe(text);
  });
  fc.assert(property, { seed: 8, numRuns: 5000 });
});

// Quadratic work on a megabyte would outlast the test.
it.each([
  "<tool_call>",
  "<tool_call>x ",
  '{"name":"pay"',
  '{"name":"pay"} ',
  "[pay(",
  "<function=a><parameter=b>",
  "```",
  " ",
  "<think>",
  "Thought: a\n",
  "I will ",
])("reads a megabyte of %j", (piece) => {
  for (const parser of [auto, parsers.react])
    expect(read(parser, piece.repeat(1e6 / piece.length), 20).calls).toEqual([]);
});

it("takes the channels of gpt-oss apart", () => {
  const reply = "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Hello.";
  expect(read(auto, reply)).toMatchObject({ text: "Hello.", shown: "Hello.", reasoning: "Hm.", thought: "Hm." });
});

it("recovers nothing from text when only native calls are wanted", () => {
  const text = tagged.hermes(note);
  expect(read(parsers.native, `<think>Hm.</think>${text}`)).toMatchObject({
    calls: [],
    reasoning: "Hm.",
    text,
    shown: text,
  });
});

describe("ReAct", () => {
  it("recovers actions whole, streams only the thought, and drops what the model makes up after them", () => {
    const madeUp = fc.constantFrom("", "\nObservation: done\nAction: pay\nAction Input: {}", "\nFinal Answer: Saved.");
    holds(calls, madeUp, size, (made, rest, piece) => {
      expect(read(parsers.react, react(made) + rest, piece)).toEqual({
        calls: made,
        text: "",
        shown: "",
        reasoning: "I need it.",
        thought: "I need it.",
        problem: undefined,
      });
    });
  });

  it.each([
    ["Thought: Known.\nFinal Answer: It is mild.\nAction: none needed", "It is mild.\nAction: none needed"],
    ["**Thought:** Known.\n**Action:** None\n**Final Answer:** It is mild.", "It is mild."],
    ["Thought: `a`\nFinal Answer:\nIt is mild.", "It is mild."],
    ["It is mild.\nActually, warm.", "It is mild.\nActually, warm."],
    ["Write:\n```\nAction: pay\nAction Input: {}\n```", "Write:\n```\nAction: pay\nAction Input: {}\n```"],
  ])("takes the answer of %j, wherever it is split", (reply, text) => {
    for (let piece = 1; piece < 20; piece++)
      expect(read(parsers.react, reply, piece)).toMatchObject({ calls: [], text, shown: text, problem: undefined });
  });

  it.each([
    'Action: `save_note`\r\nAction Input: ```json\n{"title": "Ferry"}\n```',
    '**Action 1:** save_note({"title": "Ferry"})',
    'Action:\n```json\n{"action": "save_note", "action_input": {"title": "Ferry"}}\n```',
    tagged.hermes(note),
  ])("reads the action %j", (reply) => {
    expect(read(parsers.react, reply)).toMatchObject({ calls: note, shown: "" });
  });

  it.each([
    "Thought: Hm.",
    "Action: save_note",
    "Action: save_note\nAction Input: Ferry",
    'Action: pay\nAction Input: {"n": 1',
    "Observation: paid\nFinal Answer: Paid.",
    "Action: pay\nAction Input:\nn = 3",
  ])("asks again for %j", (reply) => {
    expect(read(parsers.react, reply)).toMatchObject({ calls: [], problem: "unparseable_call", shown: "" });
  });

  it("takes 200 KB that arrives 20 bytes at a time", () => {
    const large = [{ name: "save_note", input: { title: "twenty bytes of text".repeat(10_000) } }];
    expect(read(parsers.react, react(large), 20).calls).toEqual(large);
  });
});
