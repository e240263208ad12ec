import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { defaultParser } from "../../parsing/default-parser.ts";
import { lookup, request, said } from "../request.fixture.ts";
import { chatTemplate } from "./chat-template.ts";
import { renderPrompt } from "./render-prompt.ts";

// BELAY_TEMPLATES is the folder models/templates of llama.cpp, which holds the makers' own chat templates.
// Its SmolLM3 template is an edit that has no tools, so the folder also needs the makers' own, as SmolLM3-3B.jinja.
const folder = process.env.BELAY_TEMPLATES;

const hermes = '<tool_call>\n{"name": "lookup_order", "arguments": {"orderId": 7}}\n</tool_call>';
const xml = "<tool_call>\n<function=lookup_order>\n<parameter=orderId>\n7\n</parameter>\n</function>\n</tool_call>";
const llama = '{"name": "lookup_order", "parameters": {"orderId": 7}}';
const families = {
  "Qwen-Qwen2.5-7B-Instruct": hermes,
  "Qwen-Qwen3-0.6B": hermes,
  "Qwen3-Coder": xml,
  "Qwen3.5-4B": xml,
  "SmolLM3-3B": hermes,
  "meta-llama-Llama-3.1-8B-Instruct": llama,
  "meta-llama-Llama-3.2-3B-Instruct": llama,
  "meta-llama-Llama-3.3-70B-Instruct": llama,
  "mistralai-Mistral-Nemo-Instruct-2407":
    '[TOOL_CALLS][{"name": "lookup_order", "arguments": {"orderId": 7}, "id": "call00001"}]',
  "Mistral-Small-3.2-24B-Instruct-2506": '[TOOL_CALLS]lookup_order[CALL_ID]call00001[ARGS]{"orderId": 7}',
  "mistralai-Ministral-3-14B-Reasoning-2512": '[TOOL_CALLS]lookup_order[ARGS]{"orderId": 7}',
  "google-gemma-4-31B-it": "<|tool_call>call:lookup_order{orderId:7}<tool_call|>",
};

const calling = (text: string, ...calls: [input: string, result: string][]) => [
  {
    role: "assistant",
    content: [
      { type: "text", text },
      ...calls.map(([input, id]) => ({ type: "call", id, name: lookup.name, arguments: input })),
    ],
  },
  {
    role: "tool",
    content: calls.map(([, id]) => ({
      type: "result",
      callId: id,
      name: lookup.name,
      content: [{ type: "text", text: id }],
    })),
  },
];

/** Has what templates trip on: text beside a call, two calls at once, the user after a result, and broken arguments. */
const messages = [
  said("system", "The instructions."),
  said("user", "First question."),
  ...calling("", ['{"orderId":7}', "First result."]),
  said("assistant", "First answer."),
  said("user", "Second question."),
  ...calling("", ['{"orderId":8001}', "Second result."], ['{"orderId":8002}', "Third result."]),
  said("user", "Third question."),
  ...calling("Let me look.", ["{oops", "Fourth result."]),
];
const inOrder =
  /First question.*7.*First result.*First answer.*Second question.*8001.*Second result.*Third result.*Third question.*oops.*Fourth result/s;

const awkward = {
  name: "ship",
  description: "Ship it.",
  inputSchema: {
    type: "object",
    properties: {
      to: { anyOf: [{ type: "string" }, { type: "null" }] },
      by: { enum: ["air", "sea"] },
      weight: { type: ["number", "null"] },
      items: { type: "array", items: { type: "object", properties: { id: { $ref: "#/$defs/id" } } } },
      anything: {},
      note: { type: "string", default: null },
      tags: { type: "array", items: { type: ["string", "null"] } },
    },
    $defs: { id: { type: "integer" } },
  },
};
const bare = { name: "ping", description: "Ping it.", inputSchema: { type: "object" } };

function promptOf(name: string): string {
  const template = chatTemplate(readFileSync(join(folder, `${name}.jinja`), "utf8"), { bos: "", eos: "", control: [] });
  return renderPrompt(template, request({ messages, tools: [lookup, awkward, bare] }));
}

describe.runIf(folder)("a real template", () => {
  it.each(Object.entries(families))("%s shows its tools and every call in its own format", (name, call) => {
    const prompt = promptOf(name);
    for (const part of [call, lookup.description, "Ship it.", "Ping it.", "The instructions.", "8002"])
      expect(prompt).toContain(part);
    expect(prompt).toMatch(inOrder);
    expect(prompt).not.toMatch(/Example conversation|Fourth result.*Let me look/s);

    const [read] = defaultParser.parse({ content: [{ type: "text", text: call }] }, [lookup]).content;
    expect([read.name, Number(JSON.parse(read.arguments).orderId)]).toEqual([lookup.name, 7]);
  });

  it("of Gemma 2, which has no tools, is taught them", () => {
    const prompt = promptOf("google-gemma-2-2b-it");
    expect(prompt).toMatch(/The instructions.*Example conversation.*- lookup_order\(orderId\)/s);
    expect(prompt).toMatch(inOrder);
  });
});
