import {
  checkClaudeKeys,
  checkLlamaCppSchema,
  checkMoonshotSchema,
  checkOpenAiSchema,
  checkSchema,
  checkStrictSchema,
  openAiStrict,
} from "./schema-rules.fixture.ts";
import { demand, inPieces, onlyFields, used } from "./server.fixture.ts";

const fields = [
  "model",
  "messages",
  "stream",
  "tools",
  "tool_choice",
  "temperature",
  "max_tokens",
  "response_format",
  "stop",
];

/** The schemas of a request's tools and of its output. */
const schemasOf = (body) =>
  [...chat.tools(body).map(({ parameters }) => parameters), body.response_format?.json_schema?.schema].filter(Boolean);

/** What each server refuses beyond the protocol. */
const rules = {
  deepseek({ body }) {
    demand(body.response_format?.type !== "json_schema", "This response_format type is unavailable now");
    const lacks = body.messages.some((message) => message.tool_calls && message.reasoning_content === undefined);
    demand(!lacks, "The reasoning_content in the thinking mode must be passed back to the API");
  },
  mistral({ body }) {
    onlyFields(body, fields);
    for (const [at, message] of body.messages.entries()) {
      onlyFields(message, ["role", "content", "tool_calls", "tool_call_id"], "a message");
      for (const { id } of message.tool_calls ?? [])
        demand(/^[a-zA-Z0-9]{9}$/.test(id), "a call id must have 9 characters");
      demand(
        message.role !== "user" || body.messages[at - 1]?.role !== "tool",
        "Unexpected role 'user' after role 'tool'",
      );
      demand(![message.content].flat().some((part) => part?.type === "file"), "files are given as document_url");
    }
  },
  groq: ({ body }) =>
    demand(!body.tools || !body.response_format, "json mode cannot be combined with tool/function calling"),
  moonshot({ body }) {
    demand(body.temperature === undefined, "invalid temperature: only 1 is allowed for this model");
    const thinks = /k3|k2\.[5-9]|thinking/.test(body.model) && body.thinking?.type !== "disabled";
    demand(!thinks || !body.tool_choice?.function, "tool_choice 'specified' is incompatible with thinking enabled");
    demand(
      !thinks || body.tool_choice !== "required" || /k3/.test(body.model),
      "tool_choice required is not supported",
    );
    schemasOf(body).forEach(checkMoonshotSchema);
  },
  qwen({ body }) {
    const thinks =
      /qwq|thinking/.test(body.model) || (body.enable_thinking ?? /qwen3\.|qwen3-\d+b$|glm/.test(body.model));
    demand(
      !thinks || /^(auto|none|undefined)$/.test(body.tool_choice),
      "The tool_choice parameter does not support being set to required or object in thinking mode",
    );
  },
  // A gateway passes on the refusals of the model's vendor.
  openrouter({ body }) {
    const checks = { anthropic: checkClaudeKeys, openai: checkOpenAiSchema, moonshotai: checkMoonshotSchema };
    schemasOf(body).forEach(checks[body.model.split("/")[0]] ?? checkSchema);
  },
  zhipu: ({ body }) => demand((body.tool_choice ?? "auto") === "auto", "only auto tool choice"),
  azure({ body, headers }) {
    demand(headers["api-key"], "Access denied due to missing subscription key", 401);
    demand(body.max_tokens === undefined, "Use max_completion_tokens instead");
    const reasons = /gpt-?(5\.?[4-9]|6)/i.test(body.model) && (body.reasoning_effort ?? "none") !== "none";
    demand(!body.tools || !reasons, "Function tools with reasoning_effort are not supported. Use /v1/responses");
    schemasOf(body).forEach(checkOpenAiSchema);
  },
  ollama: ({ body }) => demand((body.tool_choice ?? "auto") === "auto", "tool_choice is not supported"),
  llamacpp: ({ body }) => schemasOf(body).forEach(checkLlamaCppSchema),
  vllm({ body }) {
    const roles = body.messages.map(({ role }) => role);
    demand(roles.lastIndexOf("system") <= 0, "System message must be at the beginning");
    demand(
      roles.every((role, at) => role === "tool" || role !== roles[at - 1]),
      "Conversation roles must alternate",
    );
  },
};

const reasoningField = (provider) => (/groq|ollama|vllm|openrouter/.test(provider) ? "reasoning" : "reasoning_content");

export const chat = {
  tools: (body) => (body.tools ?? []).map((tool) => tool.function),

  check(request, { provider }) {
    const { url, headers, body } = request;
    demand(url === "/v1/chat/completions", "not found", 404);
    demand(headers.authorization || headers["api-key"], "no key", 401);
    const names = chat.tools(body).map(({ name, parameters }) => {
      demand(/^[\w-]{1,64}$/.test(name), `the tool name ${name}`);
      checkSchema(parameters);
      return name;
    });
    demand(new Set(names).size === names.length, "two tools have one name");
    demand(body.tools?.length !== 0 && (!body.tool_choice || body.tools), "tool_choice needs tools");
    demand(!body.tool_choice?.function || names.includes(body.tool_choice.function.name), "tool_choice names no tool");
    const format = body.response_format;
    if (format?.json_schema?.strict) checkStrictSchema(format.json_schema.schema, openAiStrict);
    demand(
      format?.type !== "json_object" || /json/i.test(JSON.stringify(body.messages)),
      "messages must contain the word json",
    );

    const ids = new Set();
    let open = [];
    for (const message of body.messages) {
      if (message.role === "tool") {
        demand(open.shift() === message.tool_call_id, "a tool message must answer a call");
        continue;
      }
      demand(open.length === 0, "a call must be followed by its result");
      demand(message.content?.length > 0 || message.tool_calls?.length > 0, "a message must not be empty");
      open = (message.tool_calls ?? []).map(({ id, function: call }) => {
        demand(/^[\w-]{1,40}$/.test(id) && !ids.has(id), `the call id ${id}`);
        demand(/^[\w-]{1,64}$/.test(call.name) && JSON.parse(call.arguments), `the call ${call.name}`);
        ids.add(id);
        return id;
      });
    }
    demand(
      open.length === 0 && body.messages.at(-1).role !== "assistant",
      "the last message must be the user's or a tool's",
    );
    rules[provider]?.(request);
  },

  answer({ text, reasoning, calls }, { body }, { provider }) {
    const thought = (piece) =>
      provider === "mistral"
        ? { content: [{ type: "thinking", thinking: [{ type: "text", text: piece }] }] }
        : { [reasoningField(provider)]: piece };
    // Every reply uses the same ids, as some servers do.
    const made = calls.map(({ name, input }, index) => ({
      index,
      id: `call:${index}`,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    }));
    const deltas = [
      ...inPieces(reasoning).map(thought),
      ...inPieces(text).map((content) => ({ content })),
      ...made.flatMap(({ index, function: call, ...head }) => [
        { tool_calls: [{ index, ...head, function: { name: call.name, arguments: "" } }] },
        ...inPieces(call.arguments).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
      ]),
    ];
    const model = `${body.model}-1`;
    const finish_reason = calls.length > 0 ? "tool_calls" : "stop";
    const usage = {
      prompt_tokens: used.input,
      completion_tokens: used.output,
      prompt_tokens_details: { cached_tokens: used.cached },
      completion_tokens_details: { reasoning_tokens: used.reasoning },
    };
    const counts = body.stream_options?.include_usage || provider === "mistral" ? [{ choices: [], usage }] : [];
    const message = { content: text, ...(reasoning && thought(reasoning)), tool_calls: made };
    if (Array.isArray(message.content) && text) message.content.push({ type: "text", text });
    return {
      events: [
        ...deltas.map((delta) => ({ model, choices: [{ delta }] })),
        { choices: [{ delta: {}, finish_reason }] },
        ...counts,
        "[DONE]",
      ],
      whole: { model, choices: [{ message, finish_reason }], usage },
    };
  },
};
