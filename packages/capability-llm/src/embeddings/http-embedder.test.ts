import { expect, it } from "vitest";
import { resolveEmbedder } from "../providers/resolve-model.ts";
import { rawServer } from "../vendors/vendors.fixture.ts";

async function serve(respond) {
  const { model, requests } = await rawServer(respond);
  return { requests, embedder: resolveEmbedder(model, { env: {}, baseDir: "." }).embedder };
}

it("sends texts in batches, and gives each its own vector whatever order they come back in", async () => {
  const { embedder, requests } = await serve((response, { body }) => {
    const data = body.input.map((text, index) => ({ index, embedding: [Number(text)] }));
    response.end(JSON.stringify({ data: data.reverse() }));
  });
  const numbers = Array.from({ length: 12 }, (_, at) => at);
  expect(await embedder.embed(numbers.map(String))).toEqual(numbers.map((number) => [number]));
  expect(requests.map(({ url, body }) => `${url} ${body.input.length}`)).toEqual([
    "/v1/embeddings 10",
    "/v1/embeddings 2",
  ]);
});

it.each([
  [401, '{"error":{"message":"Bad key."}}', "auth_failed"],
  [200, '{"error":{"type":"rate_limit_error"}}', "rate_limited"],
  [200, '{"data":[]}', "invalid_reply"],
])("fails on %i %s", async (status, body, code) => {
  const { embedder } = await serve((response) => response.writeHead(status).end(body));
  await expect(embedder.embed(["a"])).rejects.toMatchObject({ code });
});
