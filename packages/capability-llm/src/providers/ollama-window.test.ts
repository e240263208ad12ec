import { expect, it } from "vitest";
import { conversation } from "../vendors/conversation.fixture.ts";
import { fakeOllama } from "../vendors/fakes/ollama.fixture.ts";

const words = (count) => "word ".repeat(count);

it.each([
  ["qwen3", "qwen3:latest"],
  ["Qwen3:8B", "qwen3:8b"],
  ["library/qwen3:latest", "qwen3:latest"],
])("states the window of %s, which is running only after its first request", async (id, name) => {
  const { model, paths } = await fakeOllama({ name, window: 32_768 });
  expect((await conversation({ ...model, id }).ask("Hi")).contextWindow).toBe(32_768);
  expect(paths).toEqual(["POST /v1/chat/completions", "GET /api/ps"]);
});

it("loads the model to learn whether a large first request fits", async () => {
  const { model, paths } = await fakeOllama({ window: 32_768 });
  expect((await conversation(model).ask(words(10_000))).text).toBe("Done.");
  expect(paths.slice(0, 4)).toEqual(["GET /api/ps", "POST /api/generate", "GET /api/ps", "POST /v1/chat/completions"]);
});

it.each([
  [{ window: 8_192 }, 8_192, "OLLAMA_CONTEXT_LENGTH"],
  [{ window: 8_192, nativeStatus: 404 }, 4_096, "give the model its contextWindow"],
  [{ window: undefined }, 4_096, "give the model its contextWindow"],
])("does not send a request that would be cut by %j", async (server, contextWindow, advice) => {
  const { model, chats } = await fakeOllama(server);
  const { error } = await conversation(model).ask(words(10_000));
  expect(error).toMatchObject({ code: "context_overflow", contextWindow });
  expect([error.message.includes(advice), chats]).toEqual([true, []]);
});

it.each([
  ["the window proves smaller than Ollama's default", { window: 1_024 }, 2_000],
  ["Ollama counts more tokens than were estimated", { window: 4_096, scale: 2 }, 3_000],
])("gives up a reply if %s", async (_, server, count) => {
  const { error } = await conversation((await fakeOllama(server)).model).ask(words(count));
  expect(error).toMatchObject({ code: "context_overflow", contextWindow: server.window });
});

it("takes an outage for no overflow, and keeps a reply that has come", async () => {
  const { model } = await fakeOllama({ window: 32_768, nativeStatus: 503 });
  expect((await conversation(model).ask(words(10_000))).error).toMatchObject({ class: "transient" });
  expect((await conversation(model).ask("Hi")).text).toBe("Done.");
});

it.each([{ contextWindow: 20_000 }, { id: "gpt-oss:120b-cloud" }])("asks nothing for %j", async (config) => {
  const { model, paths } = await fakeOllama({ window: 32_768 });
  const { text, contextWindow } = await conversation({ ...model, ...config }).ask(words(10_000));
  expect([text, contextWindow, paths]).toEqual(["Done.", undefined, ["POST /v1/chat/completions"]]);
});
