// Turns a question into the one request that every contender is given.
const jsonTypes = { dict: "object", float: "number", tuple: "array" };

/** Several vendors refuse a dot, and each framework would otherwise treat it in its own way. */
export const toolName = (name) => name.replaceAll(".", "_");

/** BFCL writes Python's type names, and now and then `optional`, which JSON Schema does not have. */
export function toJsonSchema(schema) {
  const { optional: _, ...converted } = schema;
  if (schema.type === "any") delete converted.type;
  else converted.type = jsonTypes[schema.type] ?? schema.type;
  if (schema.items) converted.items = toJsonSchema(schema.items);
  if (schema.properties) {
    const fields = Object.entries(schema.properties).map(([name, field]) => [name, toJsonSchema(field)]);
    converted.properties = Object.fromEntries(fields);
  }
  return converted;
}

export const toRequest = ({ messages, functions }) => ({
  instructions: messages.find(({ role }) => role === "system")?.content,
  prompt: messages.find(({ role }) => role === "user").content,
  tools: functions.map(({ name, description, parameters }) => ({
    name: toolName(name),
    description,
    schema: toJsonSchema(parameters),
  })),
  settings: { temperature: 0, maxOutputTokens: 384 },
  extraParams: { parallel_tool_calls: true },
});
