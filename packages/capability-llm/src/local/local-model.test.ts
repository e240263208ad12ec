import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Model } from "@agent/contracts";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import type { ModelConfig } from "../providers/model-config.ts";
import { watchWarnings } from "../warnings.fixture.ts";
import { fakeHub } from "./hub/fake-hub.fixture.ts";
import { localModel } from "./local-model.ts";
import { ask, callsIn, lookup, refund, request, said } from "./request.fixture.ts";
import {
  byteToken,
  converted,
  type TinyOptions,
  temporaryFolder,
  tinyRepo,
  toolTemplate,
} from "./tiny-model.fixture.ts";

// One thread: llama.cpp's threads wait for each other by spinning, which crawls beside other test files.
vi.mock("node:os", async (original) => ({ ...(await original<object>()), availableParallelism: () => 1 }));

// These run the real engine on a generated model that follows a script.
async function tiny(script?: TinyOptions["script"], config: Partial<ModelConfig> = {}): Promise<Model> {
  return localModel({ provider: "local", id: await converted(tinyRepo({ script })), ...config }, {});
}

const endless = { ":": "a", a: "a" };
const { signal } = new AbortController();

describe("a reply", () => {
  it("streams, and reports its usage and model", async () => {
    expect(await ask(await tiny())).toMatchObject({
      text: "Hi",
      deltas: ["H", "i"],
      finish: "stop",
      modelVersion: "tiny.gguf",
      usage: { inputTokens: 23, outputTokens: 2, cachedInputTokens: 0 },
    });
  });

  it("never splits a character between deltas", async () => {
    const [a = "", b = "", c = ""] = Array.from(Buffer.from("订"), byteToken);
    expect((await ask(await tiny({ ":": a, [a]: b, [b]: c }))).deltas).toEqual(["订"]);
  });

  it("reuses what the previous request evaluated", async () => {
    const model = await tiny();
    await ask(model);
    const messages = [said("user", "Hello"), said("assistant", "Hi"), said("user", "More")];
    expect((await ask(model, { messages })).usage?.cachedInputTokens).toBe(25);
  });

  it("is cut off at maxOutputTokens, which has a default", async () => {
    const model = await tiny(endless);
    expect(await ask(model, { settings: { maxOutputTokens: 3 } })).toMatchObject({ text: "aaa", finish: "length" });
    expect((await ask(model)).text).toHaveLength(1024);
  });

  it("varies with temperature", async () => {
    const model = await tiny(endless);
    const hot = () => ask(model, { settings: { temperature: 1000, maxOutputTokens: 12 } });
    const replies = await Promise.all(Array.from({ length: 6 }, hot));
    expect(new Set(replies.map(({ text }) => text)).size).toBeGreaterThan(1);
  });

  it("is sampled as the model's family advises, unless the agent sets a temperature", async () => {
    const id = join(await temporaryFolder(), "Qwen3-tiny.gguf");
    await writeFile(id, await readFile(await converted(tinyRepo({ script: {} }))));
    const model = localModel({ provider: "local", id }, {});
    const replies = async (settings: object) => {
      const all = Array.from({ length: 60 }, () => ask(model, { settings: { maxOutputTokens: 1, ...settings } }));
      return new Set((await Promise.all(all)).map(({ text }) => text));
    };
    expect([(await replies({})).size > 1, (await replies({ temperature: 0 })).size]).toEqual([true, 1]);
  });

  it.each([{ top_k: 1 }, { top_p: 0 }, { min_p: 1 }, { seed: 7 }, { temperature: 0 }])(
    "is the same each time with the extraParams %j",
    async (extraParams) => {
      const model = await tiny(endless);
      const hot = () => ask(model, { settings: { temperature: 1000, maxOutputTokens: 12, extraParams } });
      expect(new Set((await Promise.all([hot(), hot(), hot(), hot()])).map(({ text }) => text)).size).toBe(1);
    },
  );

  it("warns of extraParams that it does not read, and refuses a wrong value", async () => {
    const [warnings, model] = [watchWarnings(), await tiny()];
    expect((await ask(model, { settings: { extraParams: { thinking: {}, seed: 1 } } })).text).toBe("Hi");
    expect(warnings).toEqual([expect.stringContaining("ignores settings.extraParams.thinking")]);
    await expect(ask(model, { settings: { extraParams: { top_p: 2 } } })).rejects.toThrow(/extraParams: top_p/);
  });

  it.each([256, 100])("overflows a window of %i instead of forgetting its start", async (contextWindow) => {
    const model = await tiny(endless, { contextWindow });
    const overflow = { code: "context_overflow", class: "correctable" };
    await expect(ask(model, { messages: [said("user", "x".repeat(300))] })).rejects.toMatchObject(overflow);
    await expect(ask(model)).rejects.toMatchObject({ ...overflow, usage: { inputTokens: 23 } });
  });

  it("stops on abort, without harm to the requests that wait behind it", async () => {
    const model = await tiny(endless);
    await model.load?.({ signal });
    const stop = new AbortController();
    const onDelta = vi.fn(() => stop.abort(new Error("enough")));
    const aborted = model.generate(request(), { signal: stop.signal, onDelta });
    const others = [2, 3].map((maxOutputTokens) => ask(model, { settings: { maxOutputTokens } }));
    await expect(aborted).rejects.toThrow("enough");
    expect((await Promise.all(others)).map(({ text }) => text)).toEqual(["aa", "aaa"]);
    expect(onDelta).toHaveBeenCalledOnce();
  });
});

describe("a call", () => {
  it.each(["<tool_call>", "<tool_call>!"])("that the model starts with %s is held to its schema", async (tag) => {
    const { text, deltas } = await ask(await tiny({ ":": tag }), { tools: [lookup] });
    expect(callsIn(text)).toEqual([{ name: "lookup_order", arguments: { orderId: 7 } }]);
    expect(deltas.join("")).toBe(text);
  });

  it("is optional under auto, and made when named or required", async () => {
    const model = await tiny();
    expect((await ask(model, { tools: [lookup] })).text).toBe("Hi");
    const named = await ask(model, { tools: [lookup, refund], settings: { toolChoice: { name: "refund" } } });
    expect(callsIn(named.text)).toEqual([{ name: "refund", arguments: { orderId: 7, cents: 7 } }]);
    expect(callsIn((await ask(model, { tools: [lookup], settings: { toolChoice: "required" } })).text)).toHaveLength(1);
  });

  it("is held to the format of the model's own template", async () => {
    const template = toolTemplate.replace(
      "<tool_call>{{ c.function | tojson }}</tool_call>",
      "[TOOL_CALLS]{{ c.function.name }}[ARGS]{{ c.function.arguments | tojson }}",
    );
    const id = await converted(tinyRepo({ template, script: { r: "[", "[": "A" } }));
    const { text } = await ask(localModel({ provider: "local", id }, {}), {
      tools: [lookup],
      settings: { toolChoice: "required" },
    });
    expect(text).toBe('[TOOL_CALLS]lookup_order[ARGS]{"orderId":7}');
  });

  it("cannot be started under none", async () => {
    const model = await tiny({ ":": "H", H: "<tool_call>" });
    expect((await ask(model, { tools: [lookup], settings: { toolChoice: "none" } })).text).toBe("H");
  });
});

describe("loading", () => {
  it("starts on first use, and downloads once for all models and callers", async () => {
    const printing = vi.spyOn(process.stderr, "write").mockReturnValue(true);
    onTestFinished(() => printing.mockRestore());
    const hub = await fakeHub({ "acme/chat": tinyRepo() });
    const env = { HF_ENDPOINT: hub.url, BELAY_CACHE_DIR: await temporaryFolder() };
    const models = [1, 2].map(() => localModel({ provider: "local", id: "acme/chat" }, env));
    expect(hub.requests).toEqual([]);
    const answer = { text: "Hi", modelVersion: "acme/chat" };
    expect(await Promise.all(models.map((model) => ask(model)))).toMatchObject([answer, answer]);
    expect(hub.requests.filter(({ url }) => url?.endsWith(".safetensors"))).toHaveLength(1);
  });

  it("explains a file that is missing, foreign or cut short, and works once it is mended", async () => {
    const id = join(await temporaryFolder(), "my model.gguf");
    const model = localModel({ provider: "local", id }, {});
    await expect(model.load?.({ signal })).rejects.toMatchObject({ code: "model_file_missing" });
    await writeFile(id, "<html>");
    await expect(model.load?.({ signal })).rejects.toThrow("is not a GGUF file");
    const whole = await readFile(await converted(tinyRepo()));
    for (const length of [8, 2000, whole.length - 5000]) {
      await writeFile(id, whole.subarray(0, length));
      await expect(model.load?.({ signal })).rejects.toMatchObject({ code: "model_file_invalid" });
    }
    await writeFile(id, whole);
    expect((await ask(model)).text).toBe("Hi");
  });
});
