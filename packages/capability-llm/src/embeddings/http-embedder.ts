import { BelayError, type Embedder } from "@agent/contracts";
import { exchangeJson } from "../http/exchange-json.ts";
import { records } from "../loose-json.ts";
import { type Connection, endpointAt } from "../wire/http-model.ts";

/** The most texts in one request. This is DashScope's limit. */
const batchSize = 10;

/** An embedder for any server that offers OpenAI's `/embeddings`. */
export function httpEmbedder(connection: Connection, idleTimeoutMs = 30_000): Embedder {
  const { target } = connection;
  const { label, id: model } = target;
  const endpoint = endpointAt(connection, "/embeddings", idleTimeoutMs);

  async function embedBatch(input: readonly string[]): Promise<number[][]> {
    const answer = await exchangeJson(endpoint, { model, input }, target, new AbortController().signal);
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
