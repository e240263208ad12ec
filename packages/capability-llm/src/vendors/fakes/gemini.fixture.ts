import { checkRecursion, checkSchema, schemasIn } from "./schema-rules.fixture.ts";
import { demand, inPieces, onlyFields, sign, used } from "./server.fixture.ts";

const honoured =
  "$id $defs $ref $anchor type format title description enum items prefixItems minItems maxItems minimum maximum anyOf oneOf properties additionalProperties required propertyOrdering".split(
    " ",
  );

function checkGeminiSchema(root) {
  checkSchema(root);
  checkRecursion(root);
  for (const schema of schemasIn(root)) onlyFields(schema, schema.$ref ? ["$ref"] : honoured, "a schema");
}

const modelIn = (url) => /^\/v1\/models\/([^/:]+):(streamGenerateContent\?alt=sse|generateContent)$/.exec(url)?.[1];
const signatureOf = (salt, url, part) => sign(salt, modelIn(url), part.functionCall?.name ?? part.text);

export const gemini = {
  tools: (body) => body.tools?.flatMap((tool) => tool.functionDeclarations ?? []) ?? [],

  check({ url, headers, body }, { salt, lenient }) {
    demand(modelIn(url), "not found", 404);
    demand(headers["x-goog-api-key"], "API key not valid. Please pass a valid API key.");
    onlyFields(body, ["contents", "systemInstruction", "tools", "toolConfig", "generationConfig", "continuationToken"]);
    for (const { name, parametersJsonSchema } of gemini.tools(body)) {
      demand(/^[A-Za-z_][\w.:-]{0,127}$/.test(name), `the tool name ${name}`);
      if (!lenient) checkGeminiSchema(parametersJsonSchema);
    }
    const { responseMimeType, responseJsonSchema } = body.generationConfig;
    if (responseJsonSchema) checkGeminiSchema(responseJsonSchema);
    const clashes = body.toolConfig?.functionCallingConfig.mode === "ANY" || (body.tools && /gemini-2/.test(url));
    demand(!responseMimeType || !clashes, "Function calling with a response mime type is unsupported");

    demand(
      body.contents[0].role === "user" && body.contents.at(-1).role === "user",
      "the user must speak first and last",
    );
    let open = [];
    for (const [at, { role, parts }] of body.contents.entries()) {
      demand(/^(user|model)$/.test(role) && parts.length > 0, `contents.${at} is not valid`);
      const results = parts.flatMap((part) => part.functionResponse ?? []);
      const pairs = (list) => list.map(({ id, name }) => [id, name]).join();
      demand(pairs(results) === pairs(open), "each function call needs one response in the next turn");
      demand(
        results.length === 0 || results.length === parts.length,
        "nothing may follow a function response in its turn",
      );
      demand(
        results.every(({ response }) => typeof response === "object"),
        "a response must be an object",
      );
      const calls = parts.filter((part) => part.functionCall);
      demand(calls.length === 0 || calls[0].thoughtSignature, "Function call is missing a thought_signature");
      demand(calls.length === 0 || body.contents[at - 1].role === "user", "a function call must follow a user turn");
      for (const part of parts) {
        demand(part.text !== "" || part.thoughtSignature, "a text part must not be empty");
        const known = [undefined, "skip_thought_signature_validator", signatureOf(salt, url, part)];
        demand(known.includes(part.thoughtSignature), "Corrupted thought signature");
      }
      open = calls.map((part) => part.functionCall);
    }
  },

  answer({ text, reasoning, calls }, { url }, { salt }) {
    const signed = (part) => ({ ...part, thoughtSignature: signatureOf(salt, url, part) });
    const made = calls.map(({ name, input }, at) => ({ functionCall: { id: `fc-${at}`, name, args: input } }));
    const parts = [
      ...inPieces(reasoning).map((piece) => ({ text: piece, thought: true })),
      ...inPieces(text).map((piece) => ({ text: piece })),
      signed(made[0] ?? { text: "" }),
      ...made.slice(1),
    ];
    const usageMetadata = {
      promptTokenCount: used.input,
      cachedContentTokenCount: used.cached,
      candidatesTokenCount: used.output - used.reasoning,
      thoughtsTokenCount: used.reasoning,
    };
    const chunk = (some, finishReason) => ({
      candidates: [{ content: { role: "model", parts: some }, finishReason }],
      modelVersion: `${modelIn(url)}-1`,
      usageMetadata: finishReason && usageMetadata,
    });
    return {
      whole: chunk(parts, "STOP"),
      events: [...parts.map((part) => chunk([part])), chunk([{ text: "" }], "STOP")],
    };
  },
};
