import type { JsonSchema, Message, ModelRequest, ToolSpec } from "@agent/contracts";
import { cached } from "../cached.ts";
import { aliasedSchema, hasRefusedKeys, withAliases } from "../schemas/key-aliases.ts";
import { llamaCppSchema } from "../schemas/llama-cpp-schema.ts";
import { moonshotSchema } from "../schemas/moonshot-schema.ts";
import { portableSchema } from "../schemas/portable-schema.ts";
import type { Quirks } from "./quirks.ts";

/**
 * The request with its schemas in a form that the model takes, and with the calls in its history to match. The same
 * tools, schema or message always give the same object, so the writers' caches hold.
 */
export function fitSchemas(request: ModelRequest, quirks: Quirks): ModelRequest {
  const { fitTools, fitOutput } = fittersFor(quirks);
  const { tools, fitMessage } = fitTools(request.tools);
  const messages = fitMessage ? request.messages.map(fitMessage) : request.messages;
  return { ...request, messages, tools, output: request.output && fitOutput(request.output) };
}

const fittersFor = cached(({ refusedKeys, moonshotSchemas, llamaCppSchemas }: Quirks) => {
  const needsAliases = (schema: JsonSchema): boolean => !!refusedKeys && hasRefusedKeys(schema, refusedKeys);
  const fit = (original: JsonSchema): JsonSchema => {
    const portable = refusedKeys ? aliasedSchema(original, refusedKeys) : portableSchema(original);
    const schema = moonshotSchemas ? moonshotSchema(portable) : portable;
    return llamaCppSchemas ? llamaCppSchema(schema) : schema;
  };
  return {
    fitTools: cached((tools: readonly ToolSpec[]) => {
      const aliased = tools.filter(({ inputSchema }) => needsAliases(inputSchema));
      return {
        tools: tools.map((tool) => ({ ...tool, inputSchema: fit(tool.inputSchema) })),
        fitMessage: refusedKeys && aliased.length > 0 ? callAliaser(aliased, refusedKeys) : undefined,
      };
    }),
    // An answer is streamed as it is written, so it must have its real keys. If the vendor refuses those, it is not
    // asked to enforce the schema, and the instructions and validation do that alone.
    fitOutput: cached((output: JsonSchema) => (needsAliases(output) ? undefined : fit(output))),
  };
});

/** Makes the function that gives a message's calls of these tools their keys' aliases. */
function callAliaser(tools: readonly ToolSpec[], refused: RegExp): (message: Message) => Message {
  const schemas = new Map(tools.map(({ name, inputSchema }) => [name, inputSchema]));
  return cached((message: Message): Message => {
    if (message.role !== "assistant") return message;
    const content = message.content.map((part) => {
      const schema = part.type === "call" && schemas.get(part.name);
      return schema ? { ...part, arguments: withAliases(part.arguments, schema, refused) } : part;
    });
    return { ...message, content };
  });
}
