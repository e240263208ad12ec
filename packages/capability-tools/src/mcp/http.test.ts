import { inspect } from "node:util";
import { expect, it, vi } from "vitest";
import { httpShop } from "./mcp.fixture.ts";
import { opened } from "./opened.fixture.ts";

const onCall = (answer) => (request, response) => {
  if (request.rpc === "tools/call") answer(response);
  return request.rpc === "tools/call";
};
const stream = (response) => response.writeHead(200, { "content-type": "text/event-stream" });

it("sends its headers, registers only the credentials, and ends its session on close", async () => {
  const { options, requests } = await httpShop();
  const headers = { Authorization: "Bearer in-the-header", "X-Format": "application/json" };
  const url = `${options.url}/0123456789abcdef0123456789?api_key=in-the-query&region=northern-europe`;
  const { secrets, tools } = await opened({ ...options, url, headers });
  await tools.close();
  expect(secrets).toEqual(["in-the-header", "in-the-query", "0123456789abcdef0123456789"]);
  expect(new Set(requests.map(({ headers }) => headers.authorization))).toEqual(new Set([headers.Authorization]));
  expect(requests.map(({ method }) => method)).toContain("DELETE");
});

it("logs in with the address's user, and keeps what a refusal echoes out of the error", async () => {
  const { options, requests } = await httpShop(({ headers, url }, response) =>
    response.writeHead(401).end(`${headers.authorization} ${url}`),
  );
  const url = `${options.url.replace("//", "//me:open-sesame@")}?token=in-the-query`;
  const error = await opened({ ...options, url }).catch((thrown) => thrown);
  expect(requests[0].headers.authorization).toBe(`Basic ${btoa("me:open-sesame")}`);
  expect(error).toMatchObject({ code: "mcp_unauthorized", message: expect.stringContaining("401 Basic [redacted]") });
  expect(inspect(error)).not.toMatch(/open-sesame|in-the-query/);
});

it("follows a redirect within the origin only", async () => {
  const other = await httpShop();
  const targets = { "/mcp/near": "/mcp", "/mcp/far": other.options.url };
  const { options } = await httpShop(
    ({ url }, response) => targets[url] && response.writeHead(307, { location: targets[url] }).end(),
  );
  expect((await opened({ ...options, url: `${options.url}/near` })).names()).toContain("look");
  await expect(opened({ ...options, url: `${options.url}/far` })).rejects.toThrow("not followed");
  expect(other.requests).toEqual([]);
});

it("knows that a write to an expired session was not sent, and opens another for the next", async () => {
  const { options, sessions, calls } = await httpShop();
  const { attempt } = await opened(options);
  sessions.clear();
  expect(await attempt("pay")).toMatch(/^transient: .*session has expired/);
  expect([await attempt("pay"), calls]).toEqual(["pay done", ["pay"]]);
});

it("lets a call in flight finish when another finds the session expired", async () => {
  let held: { end(text: string): void } | undefined;
  const { options, sessions, count } = await httpShop(({ rpc }, response) => {
    if (rpc !== "tools/call" || held) return false;
    held = stream(response);
    return true;
  });
  const { attempt } = await opened(options);
  const first = attempt("pay");
  await vi.waitUntil(() => held, { timeout: 30_000 });
  sessions.clear();
  expect(await attempt("look")).toMatch(/^transient: .*session has expired/);
  expect(await Promise.all([attempt("look"), attempt("look")])).toEqual(["look done", "look done"]);
  held.end(
    `data: ${JSON.stringify({ jsonrpc: "2.0", id: 2, result: { content: [{ type: "text", text: "late" }] } })}\n\n`,
  );
  expect(await first).toBe("late");
  expect(count("initialize")).toBe(2);
});

it("knows that a write to a server that is down was not sent", async () => {
  const { options, stop } = await httpShop();
  const { attempt } = await opened(options);
  await stop();
  expect(await attempt("pay")).toMatch(/^transient: .*ECONNREFUSED/);
});

it.each([
  ["a connection cut before the reply", (response) => response.destroy()],
  ["a stream that ends early", (response) => stream(response).end()],
  ["a stream that is cut", (response) => stream(response).write(": wait\n\n", () => response.destroy())],
  ["a stream that cannot be resumed", (response) => stream(response).end("id: 1\nretry: 1\ndata:\n\n")],
  ["a gateway's timeout", (response) => response.writeHead(504).end()],
])("leaves a write unknown and a read to be retried after %s", async (_, answer) => {
  const { options, count } = await httpShop((request, response) =>
    request.headers["last-event-id"] ? response.writeHead(400).end() : onCall(answer)(request, response),
  );
  const { attempt } = await opened(options);
  expect(await attempt("pay")).toMatch(/^unknown: /);
  expect(await attempt("look")).toMatch(/^transient: /);
  expect(count("tools/call")).toBe(2);
});

it.each([
  [401, { class: "fatal", code: "mcp_unauthorized" }],
  [403, { class: "correctable" }],
  [429, { class: "transient", retryAfterMs: 2000 }],
])("knows that a write refused with %i did not happen", async (status, expected) => {
  const { options } = await httpShop(onCall((response) => response.writeHead(status, { "retry-after": "2" }).end()));
  const { call } = await opened(options);
  await expect(call("pay")).rejects.toMatchObject({ name: "ToolError", ...expected });
});

it("tells the server of an aborted call, and lets go of its connection", async () => {
  const stop = new AbortController();
  const { options, requests, count } = await httpShop(onCall(() => stop.abort()));
  const { attempt } = await opened(options);
  expect(await attempt("pay", {}, stop.signal)).toMatch(/^unknown: /);
  const isOver = () =>
    count("notifications/cancelled") === 1 && requests.find(({ rpc }) => rpc === "tools/call").closed;
  await vi.waitUntil(isOver, { timeout: 10_000 });
});
