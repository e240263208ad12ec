const json = JSON.stringify;
const raw = (value) => (typeof value === "string" ? value : json(value));
const each = (calls, write, between = "\n") => calls.map(write).join(between);
const fields = (input, write) => Object.entries(input).map(write).join("");
const asJson = ({ name, input }) => json({ name, arguments: input });
const qwen = ({ name, input }) =>
  `<function=${name}>\n${fields(input, ([key, value]) => `<parameter=${key}>\n${raw(value)}\n</parameter>\n`)}</function>`;
const python = ({ name, input }) =>
  `${name}(${Object.entries(input)
    .map(([key, value]) => `${key}=${json(value)}`)
    .join(", ")})`;
const gemma = (value) => {
  if (typeof value === "string") return `<|"|>${value}<|"|>`;
  if (Array.isArray(value)) return `[${each(value, gemma, ",")}]`;
  if (value === null || typeof value !== "object") return json(value);
  return `{${each(Object.entries(value), ([key, inner]) => `${key}:${gemma(inner)}`, ",")}}`;
};

/** Each writes calls as one family of models does. These may follow a lead-in. */
export const tagged = {
  hermes: (calls) => each(calls, (call) => `<tool_call>\n${asJson(call)}\n</tool_call>`),
  "hermes, unopened": (calls) => tagged.hermes(calls).replace("<tool_call>", ""),
  "hermes, fenced inside": (calls) =>
    each(calls, (call) => `<tool_call>\n\`\`\`json\n${asJson(call)}\n\`\`\`\n</tool_call>`),
  "a list in tags": (calls) => `<tool_calls>[${each(calls, asJson, ", ")}]</tool_calls>`,
  qwen: (calls) => each(calls, (call) => `<tool_call>\n${qwen(call)}\n</tool_call>`),
  "qwen, unopened": (calls) => each(calls, (call) => `${qwen(call)}\n</tool_call>`),
  glm: (calls) =>
    each(
      calls,
      ({ name, input }) =>
        `<tool_call>${name}\n${fields(input, ([key, value]) => `<arg_key>${key}</arg_key>\n<arg_value>${raw(value)}</arg_value>\n`)}</tool_call>`,
    ),
  invoke: (calls) =>
    `<function_calls>\n${each(calls, ({ name, input }) => `<invoke name="${name}">\n${fields(input, ([key, value]) => `<parameter name="${key}">${raw(value)}</parameter>\n`)}</invoke>`)}\n</function_calls>`,
  "mistral, a list": (calls) => `[TOOL_CALLS] [${each(calls, asJson, ", ")}]`,
  "mistral, with [ARGS]": (calls) => each(calls, ({ name, input }) => `[TOOL_CALLS]${name}[ARGS]${json(input)}`, ""),
  "mistral, without": (calls) => each(calls, ({ name, input }) => `[TOOL_CALLS]${name}${json(input)}`, ""),
  gemma: (calls) => each(calls, ({ name, input }) => `<|tool_call>call:${name}${gemma(input)}<tool_call|>`, ""),
  "llama, python tag": (calls) =>
    `<|python_tag|>${each(calls, ({ name, input }) => json({ name, parameters: input }), "; ")}<|eom_id|>`,
  "llama, function tag": (calls) => each(calls, ({ name, input }) => `<function=${name}>${json(input)}</function>`),
  "llama, python in tags": (calls) => `<|python_start|>[${each(calls, python, ", ")}]<|python_end|>`,
  deepseek: (calls) =>
    `<｜tool▁calls▁begin｜>${each(calls, ({ name, input }) => `<｜tool▁call▁begin｜>function<｜tool▁sep｜>${name}\n\`\`\`json\n${json(input)}\n\`\`\`<｜tool▁call▁end｜>`)}<｜tool▁calls▁end｜>`,
  kimi: (calls) =>
    `<|tool_calls_section_begin|>${each(calls, ({ name, input }, at) => `<|tool_call_begin|>functions.${name}:${at}<|tool_call_argument_begin|>${json(input)}<|tool_call_end|>`)}<|tool_calls_section_end|>`,
  harmony: (calls) =>
    each(
      calls,
      ({ name, input }) =>
        `<|channel|>commentary to=functions.${name} <|constrain|>json<|message|>${json(input)}<|call|>`,
    ),
};

/** These count only as the whole reply. */
export const untagged = {
  json: (calls) => each(calls, asJson),
  "json list": (calls) =>
    json(
      calls.map(({ name, input }) => ({ arguments: input, name })),
      null,
      2,
    ),
  "fenced json": (calls) => `\`\`\`json\n[${each(calls, asJson, ",\n")}]\n\`\`\``,
  "the protocol's own": (calls) =>
    json({
      tool_calls: calls.map(({ name, input }) => ({
        id: "call_1",
        type: "function",
        function: { name, arguments: json(input) },
      })),
    }),
  python: (calls) => `[${each(calls, python, ", ")}]`,
};

export const react = (calls) =>
  `Thought: I need it.\n${each(calls, ({ name, input }) => `Action: ${name}\nAction Input: ${json(input)}`)}`;

export const tools = [
  { name: "save_note", inputSchema: { properties: { title: { type: "string" }, days: { type: "integer" } } } },
  { name: "notes.list", inputSchema: {} },
  { name: "pay", inputSchema: {} },
];

/** What a parser makes of a reply that arrives in pieces of `size`. */
export function read(parser, reply, size = 7, offered = tools) {
  const shown = { text: "", reasoning: "" };
  const filter = parser.stream((delta) => {
    shown[delta.type] += delta.text;
  }, offered);
  for (let at = 0; at < reply.length; at += size) filter.push({ type: "text", text: reply.slice(at, at + size) });
  filter.end();
  const { content, problem } = parser.parse({ content: [{ type: "text", text: reply }] }, offered);
  const joined = (type) =>
    content
      .map((part) => (part.type === type ? part.text : ""))
      .join("")
      .trim();
  return {
    calls: content
      .filter(({ type }) => type === "call")
      .map((call) => ({ name: call.name, input: JSON.parse(call.arguments) })),
    text: joined("text"),
    reasoning: joined("reasoning"),
    problem: problem?.code,
    shown: shown.text.trim(),
    thought: shown.reasoning.trim(),
  };
}
