import { checkClaudeKeys, checkSchema, checkStrictSchema } from "./schema-rules.fixture.ts";
import { demand, inPieces, sign, used } from "./server.fixture.ts";

const unmarked = (value) => JSON.stringify(value, (key, inner) => (key === "cache_control" ? undefined : inner));

/** Thinking is bound to the system prompt, the tools and every message before it. */
const signatureOf = (salt, { model, system, tools }, earlier, thinking) =>
  sign(salt, model, unmarked([system, tools, earlier]), thinking);

export const anthropic = {
  tools: (body) => body.tools ?? [],

  check({ url, headers, body }, { salt }) {
    demand(url === "/v1/messages", "not found", 404);
    demand(headers["x-api-key"] || headers.authorization, "invalid x-api-key", 401);
    demand(/^(2023-06-01|2026-10-21)$/.test(headers["anthropic-version"]), "anthropic-version is required");
    demand(
      body.max_tokens > (body.thinking?.budget_tokens ?? 0),
      "max_tokens is required, and must exceed the thinking budget",
    );
    const isNew = /-5-5/.test(body.model);
    demand(body.temperature === undefined || !(isNew || body.thinking), "temperature is not supported");
    demand(!/any|tool/.test(body.tool_choice?.type) || !(isNew || body.thinking), "forced tool use is not supported");
    demand(JSON.stringify(body).split('"cache_control"').length <= 5, "at most 4 blocks may have cache_control");
    for (const { name, input_schema } of anthropic.tools(body)) {
      demand(/^[\w-]{1,64}$/.test(name), `the tool name ${name}`);
      checkSchema(input_schema);
      checkClaudeKeys(input_schema);
    }
    const format = body.output_config?.format;
    if (format) checkClaudeKeys(format.schema);
    if (format) checkStrictSchema(format.schema, { refused: /^(oneOf|m(in|ax)(imum|Length)|maxItems|pattern|\$ref)$/ });

    const isPaused = body.messages.at(-1).content.at(-1)?.type === "server_tool_use";
    demand(
      body.messages[0].role === "user" && (body.messages.at(-1).role === "user" || isPaused),
      "the user must speak first and last",
    );
    const ids = new Set();
    let open = [];
    for (const [at, { role, content }] of body.messages.entries()) {
      demand(/^(user|assistant)$/.test(role) && content.length > 0, `messages.${at} is not valid`);
      const answered = content.filter(({ type }) => type === "tool_result").map((block) => block.tool_use_id);
      demand(answered.join() === open.join(), "each tool_use needs a tool_result in the next message");
      demand(
        content.slice(0, open.length).every(({ type }) => type === "tool_result"),
        "results must come first",
      );
      for (const block of content.flatMap((outer) => [outer, ...(Array.isArray(outer.content) ? outer.content : [])])) {
        demand(block.type !== "text" || block.text.trim() !== "", "text content blocks must be non-empty");
        demand(!block.is_error || block.content, "content cannot be empty if is_error is true");
        if (block.type !== "thinking") continue;
        const expected = signatureOf(salt, body, body.messages.slice(0, at), block.thinking);
        demand(block.signature === expected, "The thinking block is bound to a different conversation");
      }
      open = content
        .filter(({ type }) => type === "tool_use")
        .map(({ id, name, input }) => {
          demand(/^[\w-]+$/.test(id) && !ids.has(id), `the call id ${id}`);
          demand(/^[\w-]{1,64}$/.test(name) && typeof input === "object", `the call ${name}`);
          ids.add(id);
          return id;
        });
    }
  },

  answer({ text, reasoning, calls }, { body }, { salt }) {
    const signature = signatureOf(salt, body, body.messages, reasoning);
    const blocks = [
      ...(reasoning === undefined
        ? []
        : [
            [
              { type: "thinking", thinking: reasoning, signature },
              { thinking: "", signature: "" },
              [
                ...inPieces(reasoning).map((thinking) => ({ type: "thinking_delta", thinking })),
                { type: "signature_delta", signature },
              ],
            ],
          ]),
      ...(text
        ? [[{ type: "text", text }, { text: "" }, inPieces(text).map((piece) => ({ type: "text_delta", text: piece }))]]
        : []),
      ...calls.map(({ name, input }, at) => [
        { type: "tool_use", id: `toolu_${at}`, name, input },
        { input: {} },
        inPieces(JSON.stringify(input).replace(/^\{\}$/, "")).map((partial_json) => ({
          type: "input_json_delta",
          partial_json,
        })),
      ]),
    ];
    const stop_reason = calls.length > 0 ? "tool_use" : "end_turn";
    const input = {
      input_tokens: used.input - used.cached,
      cache_read_input_tokens: used.cached,
      cache_creation_input_tokens: 0,
    };
    const output = { output_tokens: used.output, output_tokens_details: { thinking_tokens: used.reasoning } };
    const head = { type: "message", id: "msg_1", role: "assistant", model: `${body.model}-1` };
    return {
      whole: { ...head, content: blocks.map(([block]) => block), stop_reason, usage: { ...input, ...output } },
      events: [
        { type: "message_start", message: { ...head, content: [], usage: { ...input, output_tokens: 1 } } },
        ...blocks.flatMap(([block, emptied, deltas], index) => [
          { type: "content_block_start", index, content_block: { ...block, ...emptied } },
          ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
          { type: "content_block_stop", index },
        ]),
        { type: "message_delta", delta: { stop_reason }, usage: { input_tokens: null, ...output } },
        { type: "message_stop" },
      ],
    };
  },
};
