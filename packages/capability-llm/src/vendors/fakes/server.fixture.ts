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

/**
 * Serves `vendor` on loopback. A step is `{ text, reasoning, calls: [[tool, input]] }`, an answer, or a function of the
 * response. A call names its tool by its description, since the name on the wire may be an alias.
 * Once the steps are used up, every request gets `options.otherwise`.
 */
export async function fakeServer(vendor, steps = [], options = {}) {
  const fake = { requests: [], refusals: [], steps, salt: "" };
  let served = 0;
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(404).end();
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
      : `${typeof event.type === "string" ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}`;
  return events.map((event) => `${frame(event)}\n\n`).join("");
}

/** What every fake's reply uses, each in its vendor's own way of counting. */
export const used = { input: 1000, cached: 600, output: 50, reasoning: 20 };
