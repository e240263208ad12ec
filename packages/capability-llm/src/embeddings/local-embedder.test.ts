import { expect, it } from "vitest";
import { fakeHub } from "../local/hub/fake-hub.fixture.ts";
import { localEmbedder } from "./local-embedder.ts";

it.each([
  ["acme/torch-only", /it has no onnx\/model.onnx/],
  ["acme/misspelt", /refused acme\/misspelt \(404\). Check its name/],
])("says why %s cannot embed", async (repo, why) => {
  const hub = await fakeHub({ "acme/torch-only": { "tokenizer.json": Buffer.from("{}") } });
  // As the hub answers for a folder that is not there.
  hub.send = (response) => response.writeHead(404).end();
  const embedder = localEmbedder(repo, { env: { HF_ENDPOINT: hub.url }, baseDir: "." });
  await expect(embedder.embed(["text"])).rejects.toThrow(why);
});
