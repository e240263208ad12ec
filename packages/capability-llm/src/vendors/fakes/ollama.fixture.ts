// Ollama as it treats its window: it lists a model only once that is loaded, and silently drops the oldest messages.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { framed } from "./server.fixture.ts";

/**
 * A word counts as `scale` tokens. `answer` gives the reply's message, from the request and its number. With
 * `nativeStatus`, the native API answers only with that. `chats` notes, for each request, whether anything was dropped.
 */
export async function fakeOllama(options) {
  const { name = "qwen3:latest", window, scale = 1, nativeStatus, answer = () => ({ content: "Done." }) } = options;
  const [paths, chats] = [[], []];
  const running = [{ name: "other:latest", context_length: 512 }];
  const server = createServer(async (request, response) => {
    const body = JSON.parse((await text(request)) || "{}");
    paths.push(`${request.method} ${request.url}`);
    const isNative = request.url.startsWith("/api/");
    if (isNative && nativeStatus) return response.writeHead(nativeStatus).end();
    if (request.url === "/api/ps") return response.end(JSON.stringify({ models: running }));
    running[1] = { name, model: name, context_length: window };
    if (isNative) return response.end('{"done":true,"done_reason":"load"}');
    const tokens = JSON.stringify(body.messages).split(" ").length * scale;
    chats.push({ wasCut: tokens > window });
    const choices = [{ delta: answer(body, chats.length), finish_reason: "stop" }];
    const usage = { prompt_tokens: Math.min(tokens, window ?? tokens), completion_tokens: 1 };
    response.end(framed([{ choices, usage }, "[DONE]"]));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  return { paths, chats, model: { provider: "ollama", id: "qwen3", baseUrl } };
}
