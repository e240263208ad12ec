import { isPlainObject, isYieldDue, yieldIfDue } from "@agent/contracts";

/** Text is turned into bytes in chunks of about this many characters. */
const chunkLength = 256_000;

/** Like `Response.json`, for a value that can be as long as a session: other work goes on while it is serialised. */
export async function longJson(value: unknown): Promise<Response> {
  const chunks: Uint8Array[] = [];
  let text = "";
  for (const piece of piecesOf(value, true)) {
    text += piece;
    if (text.length < chunkLength) continue;
    chunks.push(Buffer.from(text));
    text = "";
    if (isYieldDue()) await yieldIfDue();
  }
  const headers = { "content-type": "application/json" };
  if (chunks.length === 0) return new Response(text, { headers });
  chunks.push(Buffer.from(text));
  const length = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      await yieldIfDue();
      const chunk = chunks.shift();
      if (chunk) controller.enqueue(chunk);
      else controller.close();
    },
  });
  return new Response(body, { headers: { ...headers, "content-length": String(length) } });
}

/** The value's JSON. Only the answer itself, its lists and the nodes of a tree are taken apart, since that is slower. */
function* piecesOf(value: unknown, isAnswer = false): Generator<string> {
  if (Array.isArray(value)) {
    yield "[";
    for (const [at, item] of value.entries()) {
      if (at > 0) yield ",";
      yield* piecesOf(item);
    }
    yield "]";
  } else if (isPlainObject(value) && (isAnswer || Array.isArray(value.nodes))) {
    const fields = Object.entries(value).filter(([, field]) => field !== undefined);
    yield "{";
    for (const [at, [key, field]] of fields.entries()) {
      yield `${at > 0 ? "," : ""}${JSON.stringify(key)}:`;
      yield* piecesOf(field);
    }
    yield "}";
  } else yield JSON.stringify(value) ?? "null";
}
