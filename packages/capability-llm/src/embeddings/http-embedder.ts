import { BelayError, batchesOf, type Embedder, longestTimerMs } from "@agent/contracts";
import { exchangeJson } from "../http/exchange-json.ts";
import { records } from "../loose-json.ts";
import type { ModelConfig } from "../providers/model-config.ts";
import { type Connection, endpointAt } from "../wire/http-model.ts";

/** The most texts in one request. This is DashScope's limit. */
const batchSize = 10;

/** An embedder for any server that offers OpenAI's `/embeddings`. */
export function httpEmbedder(
  connection: Connection,
  { idleTimeoutMs = 30_000, timeoutMs = 600_000 }: ModelConfig,
): Embedder {
  const { target } = connection;
  const { label, id: model } = target;
  const endpoint = endpointAt(connection, "/embeddings", idleTimeoutMs);

  async function embedBatch(input: readonly string[]): Promise<number[][]> {
    const signal = AbortSignal.timeout(Math.min(Math.ceil(timeoutMs), longestTimerMs));
    const answer = await exchangeJson(endpoint, { model, input }, target, signal).catch((error: unknown) => {
      const message = `Model "${label}" did not finish in ${timeoutMs} ms. If it is just slow, raise its timeoutMs.`;
      throw signal.aborted ? new BelayError("timeout", message, { class: "transient" }) : error;
    });
    const items = records(answer.data).sort((a, b) => Number(a.index ?? 0) - Number(b.index ?? 0));
    if (items.length === input.length) return items.map(({ embedding }) => embedding as number[]);
    throw new BelayError("invalid_reply", `Model "${label}" gave no embeddings. Check that it is an embedding model.`);
  }

  return {
    id: label,
    async embed(texts) {
      const vectors: number[][] = [];
      for (const batch of batchesOf(texts, batchSize)) vectors.push(...(await embedBatch(batch)));
      return vectors;
    },
  };
}
