// Servers that refuse what each vendor is documented or reported to refuse. They share no code with the adapters.
import { hash } from "node:crypto";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

export class Refusal extends Error {
  constructor(message, status = 400, code = undefined) {
    super(message);
    Object.assign(this, { status, code });
  }
}

export function demand(condition, ...refusal) {
  if (!condition) throw new Refusal(...refusal);
}

export function onlyFields(object, fields, where = "the request") {
  for (const field of Object.keys(object)) demand(fields.includes(field), `${where} has the unknown field ${field}`);
}

/** A signature that only the same inputs give again, so a fake needs no memory to check one. */
export const sign = (...inputs) => hash("sha256", JSON.stringify(inputs), "base64");

export const inPieces = (text = "") => text.match(/.{1,5}/gsu) ?? [];

/** Every schema in a schema, itself included. */
export function schemasIn(schema) {
  if (typeof schema !== "object") return [];
  const { properties = {}, $defs = {}, items, additionalProperties, anyOf, oneOf, allOf, prefixItems } = schema;
  const inner = [
    Object.values(properties),
    Object.values($defs),
    items,
    additionalProperties,
    anyOf,
    oneOf,
    allOf,
    prefixItems,
  ];
  return [schema, ...inner.flat().filter(Boolean).flatMap(schemasIn)];
}

export function checkSchema(root) {
  demand(root.type === "object" && root.properties, "a schema must be of an object with properties");
  for (const keyword of ["anyOf", "oneOf", "allOf", "enum", "not", "$ref"])
    demand(!root[keyword], `${keyword} at the root`);
  for (const { type, items, $ref } of schemasIn(root)) {
    for (const name of [type ?? []].flat())
      demand(/^(object|array|string|number|integer|boolean|null)$/.test(name), `the type ${name}`);
    demand(type !== "array" || (items && !Array.isArray(items)), "array schema missing items");
    demand(!$ref || root.$defs?.[$ref.replace("#/$defs/", "")], `the reference ${$ref} leads nowhere`);
  }
}

export function checkStrictSchema(root, { allRequired, refused }) {
  checkSchema(root);
  for (const schema of schemasIn(root)) {
    for (const keyword of Object.keys(schema)) demand(!refused.test(keyword), `${keyword} is not permitted`);
    demand(schema.type || schema.anyOf || schema.$ref, "a schema must have a type");
    if (![schema.type].flat().includes("object")) continue;
    demand(schema.additionalProperties === false, "additionalProperties must be false");
    const names = Object.keys(schema.properties);
    demand(!allRequired || names.every((name) => schema.required.includes(name)), "every property must be required");
  }
}

export const openAiStrict = {
  allRequired: true,
  refused: /^(oneOf|allOf|not|if|default|patternProperties|propertyNames|prefixItems|uniqueItems)$/,
};

/**
 * Serves `vendor` on loopback. A step is `{ text, reasoning, calls: [[tool, input]] }`, an answer, or a function of the
 * response. A call names its tool by its description, since the name on the wire may be an alias.
 * Once the steps are used up, every request gets `options.otherwise`.
 */
export async function fakeServer(vendor, steps = [], options = {}) {
  const fake = { requests: [], refusals: [], steps, salt: "" };
  let served = 0;
  const server = createServer(async (request, response) => {
    let text = "";
    for await (const piece of request.setEncoding("utf8")) text += piece;
    const body = JSON.parse(text);
    const seen = { url: request.url, headers: request.headers, body };
    fake.requests.push(seen);
    try {
      demand(!/\\ud[89ab]..(?!\\ud[c-f])/i.test(text), "the body holds half of a surrogate pair");
      vendor.check(seen, { ...options, salt: fake.salt });
    } catch (error) {
      fake.refusals.push(error.message);
      const { status = 400, message, code } = error;
      return response
        .writeHead(status)
        .end(JSON.stringify({ error: { message, code, type: "invalid_request_error" } }));
    }
    const step = fake.steps[served++] ?? options.otherwise ?? "Done.";
    if (typeof step === "function") return step(response, seen);
    const { calls = [], ...said } = typeof step === "string" ? { text: step } : step;
    const nameOf = (tool) => vendor.tools(body).find(({ description }) => description === tool)?.name ?? tool;
    const reply = { ...said, calls: calls.map(([tool, input = {}]) => ({ name: nameOf(tool), input })) };
    const { events, whole } = vendor.answer(reply, seen, { ...options, salt: fake.salt });
    response.end(body.stream || /stream/.test(request.url) ? framed(events) : JSON.stringify(whole));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  fake.baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  return fake;
}

export function framed(events) {
  const frame = (event) =>
    typeof event === "string"
      ? `data: ${event}`
      : `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}`;
  return events.map((event) => `${frame(event)}\n\n`).join("");
}

/** What every fake's reply uses, each in its vendor's own way of counting. */
export const used = { input: 1000, cached: 600, output: 50, reasoning: 20 };
