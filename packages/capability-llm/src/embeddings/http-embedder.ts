import { BelayError, type Embedder, parseJson } from "@agent/contracts";
import { classifyFailure } from "../http/classify-failure.ts";
import { post } from "../http/post.ts";
import { record, records } from "../loose-json.ts";
import { type Connection, endpointAt } from "../wire/http-model.ts";
import { wellFormedJson } from "../wire/request-body.ts";

/** The most texts in one request. This is DashScope's limit. */
const batchSize = 10;

/** An embedder for any server that offers OpenAI's `/embeddings`. */
export function httpEmbedder(connection: Connection, idleTimeoutMs = 30_000): Embedder {
  const { target } = connection;
  const { label, id: model } = target;
  const endpoint = endpointAt(connection, "/embeddings", idleTimeoutMs);

  async function embedBatch(input: readonly string[]): Promise<number[][]> {
    let body = "";
    const failure = await post(endpoint, wellFormedJson({ model, input }), new AbortController().signal, (text) => {
      body += text;
      return false;
    });
    const answer = record(parseJson(body));
    if (failure || answer.error) throw classifyFailure(failure ?? { status: 200, headers: {}, body }, target);
    const items = records(answer.data).sort((a, b) => Number(a.index ?? 0) - Number(b.index ?? 0));
    if (items.length === input.length) return items.map(({ embedding }) => embedding as number[]);
    throw new BelayError("invalid_reply", `Model "${label}" gave no embeddings. Check that it is an embedding model.`);
  }

  return {
    id: label,
    async embed(texts) {
      const vectors: number[][] = [];
      for (let at = 0; at < texts.length; at += batchSize)
        vectors.push(...(await embedBatch(texts.slice(at, at + batchSize))));
      return vectors;
    },
  };
}
