import { resolve } from "node:path";
import { BelayError, type Embedder } from "@agent/contracts";
import type { Env } from "../env.ts";
import { expandHome } from "../local/model-source.ts";
import type { EmbedOne, Source } from "./onnx-model.ts";

const defaultRepo = "Xenova/all-MiniLM-L6-v2";

/** A sentence model in ONNX form, run in this process. Nothing is read, fetched or imported before its first use. */
export function localEmbedder(id: string, { env, baseDir }: { env: Env; baseDir: string }): Embedder {
  const name = id === "default" ? defaultRepo : id;
  const source: Source = /^([~.]{0,2}[/\\]|\w:)/.test(name)
    ? { folder: resolve(baseDir, expandHome(name)) }
    : { repo: name };
  if ("repo" in source && !/^\w[\w.-]*\/\w[\w.-]*$/.test(name)) {
    const message = `"${id}" does not name a local embedding model. Use local, local/<owner>/<repository> or local/./<folder>.`;
    throw new BelayError("invalid_config", message);
  }
  let loading: Promise<EmbedOne> | undefined;
  return {
    id: `local/${name}`,
    async embed(texts) {
      loading ??= import("./onnx-model.ts").then(({ loadOnnxModel }) => loadOnnxModel(source, env));
      const embedOne = await loading.catch((error) => {
        loading = undefined;
        throw error;
      });
      const vectors: number[][] = [];
      for (const text of texts) vectors.push(await embedOne(text));
      return vectors;
    },
  };
}
