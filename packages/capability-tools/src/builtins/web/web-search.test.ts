import { afterEach, expect, it, vi } from "vitest";
import { call, refusal } from "../call.fixture.ts";
import { serve } from "./server.fixture.ts";
import { webSearch } from "./web-search.ts";

afterEach(() => void vi.unstubAllEnvs());

async function search(backend, respond) {
  const { url } = await serve(respond);
  return call(webSearch({ backend, url, apiKey: "the-key", maxResults: 2 }), { query: "tea & café" });
}
const answer =
  (body, status = 200, headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end(JSON.stringify(body));

const hits = (field, text) => [1, 2, 3].map((n) => ({ title: `T${n}`, url: `https://a.test/${n}`, [field]: text }));

it.each([
  [
    "searxng",
    { method: "GET", url: "/search?q=tea+%26+caf%C3%A9&format=json" },
    { results: [{ url: null }, ...hits("content", "It's\nhot")], unresponsive_engines: [["a", "timeout"]] },
  ],
  [
    "brave",
    {
      method: "GET",
      url: "/res/v1/web/search?q=tea+%26+caf%C3%A9&count=2&text_decorations=false",
      headers: { "x-subscription-token": "the-key", accept: "application/json" },
    },
    { web: { results: hits("description", "It&#x27;s <strong>hot</strong>") } },
  ],
  [
    "tavily",
    {
      method: "POST",
      url: "/search",
      headers: { authorization: "Bearer the-key", "content-type": "application/json" },
      body: '{"query":"tea & café","max_results":2}',
    },
    { results: hits("content", "It's hot") },
  ],
])("speaks to %s", async (backend, expected, body) => {
  const text = await search(backend, (response, request) => {
    expect.soft(request).toMatchObject(expected);
    answer(body)(response);
  });
  expect(text).toBe("1. T1\nhttps://a.test/1\nIt's hot\n\n2. T2\nhttps://a.test/2\nIt's hot");
});

it.each([
  ["/", "/search"],
  ["/searx/", "/searx/search"],
  ["/search", "/search"],
])("takes the base path %s", async (path, asked) => {
  const { url, requests } = await serve(answer({ results: [] }));
  await call(webSearch({ backend: "searxng", url: url + path }), { query: "a" });
  expect(requests[0].url).toBe(`${asked}?q=a&format=json`);
});

it("tells finding nothing from failing", async () => {
  expect(await search("brave", answer({ type: "search" }))).toContain("Nothing was found");
  const degraded = answer({ results: [], unresponsive_engines: [["a", "CAPTCHA"]] });
  await expect(search("searxng", degraded)).rejects.toMatchObject(refusal("engines failed"));
  await expect(search("tavily", answer({ other: 1 }))).rejects.toMatchObject(refusal("not in the format"));
});

const windows = (limit, left) => ({
  "x-ratelimit-limit": limit,
  "x-ratelimit-remaining": left,
  "x-ratelimit-reset": "1, 900",
});
const dated = { date: "Mon, 01 Jan 2024 00:00:00 GMT", "retry-after": "Mon, 01 Jan 2024 00:00:07 GMT" };

it.each([
  ["tavily", 429, { "retry-after": "3" }, 3_000],
  ["searxng", 503, dated, 7_000],
  ["brave", 429, windows("1, 2000", "0, 5"), 1_000],
  ["brave", 429, windows("1, 2000", "0, 0"), 900_000],
  ["brave", 429, windows("1, 0", "0, 0"), 1_000],
])("passes on the wait that %s asks for with %i", async (backend, status, headers, retryAfterMs) => {
  const expected = refusal(String(status), { class: "transient", retryAfterMs });
  await expect(search(backend, answer({}, status, headers))).rejects.toMatchObject(expected);
});

it.each([
  ["tavily", 401, {}, "TAVILY_API_KEY", "fatal"],
  ["tavily", 432, {}, "plan", "fatal"],
  ["searxng", 403, {}, "search.formats", "fatal"],
  ["brave", 422, { error: { code: "SUBSCRIPTION_TOKEN_INVALID" } }, "BRAVE_API_KEY", "fatal"],
  ["brave", 422, { error: { code: "VALIDATION" } }, "query", "correctable"],
])("says what to do when %s answers %i", async (backend, status, body, next, kind) => {
  await expect(search(backend, answer(body, status))).rejects.toMatchObject(refusal(next, { class: kind }));
});

it("does not carry the key along a redirect", async () => {
  const other = await serve(answer({ results: [] }));
  await expect(search("tavily", answer({}, 307, { location: other.url }))).rejects.toMatchObject(refusal("url option"));
  expect(other.requests).toEqual([]);
});

it("limits a reply and each excerpt", async () => {
  const sized = (size) => search("tavily", answer({ results: hits("content", "x".repeat(size)) }));
  expect(await sized(601)).toContain(`\n${"x".repeat(600)}…`);
  await expect(sized(700_000)).rejects.toMatchObject({ code: "too_large" });
});

it("takes its key from the environment when it loads, and declares it secret", async () => {
  const { url } = await serve(answer({}));
  const [tool, addSecrets] = [webSearch({ backend: "brave", url }), vi.fn()];
  vi.stubEnv("BRAVE_API_KEY", "");
  await expect(tool.load({ addSecrets })).rejects.toMatchObject({ code: "missing_key" });
  vi.stubEnv("BRAVE_API_KEY", "two words");
  await expect(tool.load({ addSecrets })).rejects.toMatchObject({ code: "invalid_config" });
  vi.stubEnv("BRAVE_API_KEY", "from-env\n");
  await tool.load({ addSecrets });
  expect(addSecrets.mock.calls).toEqual([[["from-env"]]]);
});
