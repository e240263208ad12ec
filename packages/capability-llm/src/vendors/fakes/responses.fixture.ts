import { checkOpenAiSchema, checkStrictSchema, openAiStrict } from "./schema-rules.fixture.ts";
import { demand, inPieces, sign, used } from "./server.fixture.ts";

let count = 0;

export const responses = {
  tools: (body) => body.tools ?? [],

  check({ url, headers, body }, { salt }) {
    demand(url === "/v1/responses", "not found", 404);
    demand(headers.authorization || headers["api-key"], "no key", 401);
    demand(body.store === false, "this fake stores nothing");
    demand(body.temperature === undefined || !/^gpt-6/.test(body.model), "Unsupported parameter: 'temperature'");
    for (const field of ["reasoning_effort", "verbosity", "max_completion_tokens"])
      demand(!(field in body), `Unsupported parameter: '${field}'. In the Responses API, this parameter has moved`);
    demand(!body.include || !/^gpt-4/.test(body.model), "Encrypted content is not supported with this model");
    demand((body.max_output_tokens ?? 16) >= 16, "max_output_tokens is below the minimum");
    for (const { name, parameters, strict } of responses.tools(body)) {
      demand(/^[\w-]{1,64}$/.test(name), `the tool name ${name}`);
      if (strict === false) checkOpenAiSchema(parameters);
      else checkStrictSchema(parameters, openAiStrict);
    }
    demand(
      !body.tool_choice?.name || body.tools.some(({ name }) => name === body.tool_choice.name),
      "tool_choice names no tool",
    );
    if (body.text?.format?.schema) checkOpenAiSchema(body.text.format.schema);
    if (body.text?.format?.strict) checkStrictSchema(body.text.format.schema, openAiStrict);

    const open = new Set();
    const ids = new Set();
    // An item's id ends in the number of its reply, and in r if that reply began with reasoning.
    const replyOf = (item) => item?.id?.split("_")[1];
    for (const [at, item] of body.input.entries()) {
      if (item.type === "reasoning") {
        demand(item.encrypted_content, `Item with id '${item.id}' not found`);
        demand(
          item.encrypted_content === sign(salt, body.model, item.id),
          "could not be verified",
          400,
          "invalid_encrypted_content",
        );
        demand(
          replyOf(body.input[at + 1]) === replyOf(item),
          `Item '${item.id}' of type 'reasoning' was provided without its required following item`,
        );
      } else if (replyOf(item)?.endsWith("r")) {
        demand(
          replyOf(body.input[at - 1]) === replyOf(item),
          `Item '${item.id}' was provided without its required 'reasoning' item`,
        );
      }
      if (item.type === "function_call") {
        demand(/^[\w-]{1,64}$/.test(item.name) && /^fc_/.test(item.id ?? "fc_"), `the call ${item.name}`);
        demand(item.call_id.length <= 64 && !ids.has(item.call_id), `the call id ${item.call_id}`);
        open.add(item.call_id);
        ids.add(item.call_id);
      } else if (item.type === "function_call_output")
        demand(open.delete(item.call_id), "No tool call found for the output");
      else demand(open.size === 0, "No tool output found for a function call");
      for (const part of Array.isArray(item.content) ? item.content : []) {
        demand(part.type.startsWith(item.role === "assistant" ? "output_" : "input_"), `the part ${part.type}`);
        demand(!part.file_data || part.filename, "a file needs a filename");
      }
    }
    demand(open.size === 0, "No tool output found for a function call");
  },

  answer({ text, reasoning, calls }, { body }, { salt }) {
    const reply = `${++count}${reasoning ? "r" : ""}`;
    const summary = [{ type: "summary_text", text: reasoning }];
    const items = [
      ...(reasoning
        ? [
            [
              {
                type: "reasoning",
                id: `rs_${reply}`,
                summary,
                encrypted_content: sign(salt, body.model, `rs_${reply}`),
              },
              "reasoning_summary_text",
              reasoning,
            ],
          ]
        : []),
      ...(text
        ? [
            [
              {
                type: "message",
                id: `msg_${reply}`,
                role: "assistant",
                status: "completed",
                phase: calls.length > 0 ? "commentary" : "final_answer",
                content: [{ type: "output_text", text, annotations: [] }],
              },
              "output_text",
              text,
            ],
          ]
        : []),
      ...calls.map(({ name, input }, at) => [
        {
          type: "function_call",
          id: `fc_${reply}_${at}`,
          call_id: `call_${at}`,
          name,
          arguments: JSON.stringify(input),
        },
        "function_call_arguments",
        JSON.stringify(input),
      ]),
    ];
    const usage = {
      input_tokens: used.input,
      input_tokens_details: { cached_tokens: used.cached },
      output_tokens: used.output,
      output_tokens_details: { reasoning_tokens: used.reasoning },
    };
    const whole = {
      object: "response",
      status: "completed",
      model: `${body.model}-1`,
      output: items.map(([item]) => item),
      usage,
    };
    const events = items.flatMap(([item, kind, streamed], output_index) => [
      {
        type: "response.output_item.added",
        output_index,
        item: { type: item.type, id: item.id, name: item.name, encrypted_content: "partial" },
      },
      ...inPieces(streamed).map((delta) => ({ type: `response.${kind}.delta`, output_index, delta })),
      { type: "response.output_item.done", output_index, item },
    ]);
    return {
      whole,
      events: [{ type: "response.created" }, ...events, { type: "response.completed", response: whole }],
    };
  },
};
