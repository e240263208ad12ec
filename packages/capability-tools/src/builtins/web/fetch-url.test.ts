import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { expect, it, onTestFinished, vi } from "vitest";
import { call, refusal } from "../call.fixture.ts";
import { fetchUrl } from "./fetch-url.ts";
import { conversionMs } from "./html-text.ts";
import { serve } from "./server.fixture.ts";

// Every name leads to the tests' own servers, and no resolver is asked.
vi.mock("node:dns", () => ({ lookup: (_name, _options, done) => done(null, [{ address: "127.0.0.1", family: 4 }]) }));

const get = (url, options = {}, signal?) => call(fetchUrl(options), { url }, signal);

async function fetchFrom(respond, options = {}) {
  const { url, host } = await serve(respond);
  return get(url, { allow: [host], ...options });
}
const reply =
  (body, type?, headers = {}) =>
  (response) =>
    response.writeHead(200, { ...(type && { "content-type": type }), ...headers }).end(body);

it("gives a page's text, with links from where it was redirected to", async () => {
  const html = `<html><head><title>Prices</title><style>p{}</style></head><body><script>hidden()</script><h1>Our tea</h1>
    <p>Caf&eacute; <a href="next">more</a> <a href="#top">top</a> <img src="data:," alt="A cup"></p><ol><li>one</li></ol>
    <table><tr><th>Kind</th><th>Cost</th></tr><tr><td>Green</td><td>4</td></tr></table></body></html>`;
  const { url, host } = await serve((response, request) =>
    request.url === "/" ? response.writeHead(302, { location: "/shop/a" }).end() : reply(html, "text/html")(response),
  );
  expect((await get(url, { allow: [host] })).split(/\s*\n\s*/)).toEqual([
    "Prices",
    "Our tea",
    `Café more [${url}/shop/next] top A cup`,
    "1. one",
    "Kind | Cost",
    "Green | 4",
  ]);
});

it("keeps a bar that the page itself has at the end of a line", async () => {
  const code = "run: |\n  cat log |\n  sort";
  const html = `<pre>${code}</pre><table><tr>\n<td>or</td>\n<td>a |</td>\n</tr></table>`;
  expect(await fetchFrom(reply(html, "text/html"))).toBe(`${code}\n\nor | a |`);
});

it.each([
  ["JSON", '{"a": "<b>é"}', "application/ld+json", '{"a": "<b>é"}'],
  ["plain text", " <b>\n x", "text/plain", " <b>\n x"],
  ["a header's charset", Buffer.from([0x80, 0xe9]), 'text/plain; charset="ISO-8859-1"', "€é"],
  ["a page's charset", Buffer.from('<meta charset="shift_jis">\x93\xfa', "latin1"), "text/html", "日"],
  ["a byte-order mark", Buffer.from("\uFEFFé", "utf16le"), "text/plain; charset=utf-8", "é"],
  ["an unknown charset", "é", "text/plain; charset=nonsense", "é"],
  ["HTML with no type", "<!DOCTYPE html><p>Hi", undefined, "Hi"],
  ["nothing", "", "text/html", "[The page has no text.]"],
])("reads %s", async (_name, body, type, text) => expect(await fetchFrom(reply(body, type))).toBe(text));

it.each([
  ["text", "image/png"],
  ["\0\x01", "text/plain"],
  ["%PDF-1.7", undefined],
])("refuses %j as %s", async (body, type) => {
  await expect(fetchFrom(reply(body, type))).rejects.toMatchObject(refusal("binary"));
});

it.each([
  ["identity", (text) => text],
  ["gzip", gzipSync],
  ["deflate", deflateSync],
  ["br", brotliCompressSync],
])("limits what a reply in %s comes to", async (coding, compress) => {
  const sized = (size) =>
    fetchFrom(reply(compress("a".repeat(size)), "text/plain", { "content-encoding": coding }), { maxBytes: 1_000 });
  expect(await sized(1_000)).toHaveLength(1_000);
  await expect(sized(1_001)).rejects.toMatchObject(refusal("1000 bytes"));
});

it("gives up on a silent server and on a slow drip", async () => {
  const drip = (response) => {
    const timer = setInterval(() => response.write("."), 5);
    response.on("close", () => clearInterval(timer));
  };
  for (const respond of [() => {}, drip]) {
    await expect(fetchFrom(respond, { timeoutMs: 200 })).rejects.toMatchObject(refusal("200 ms"));
  }
});

it("hangs up when it is cancelled", async () => {
  const cancel = new AbortController();
  const closed = vi.fn();
  const { url, host } = await serve((response) => response.on("close", closed) && cancel.abort(new Error("Stop.")));
  await expect(get(url, { allow: [host] }, cancel.signal)).rejects.toThrow("Stop.");
  await vi.waitFor(() => expect(closed).toHaveBeenCalled(), 30_000);
});

it("does not pass off a cut reply as a whole one", async () => {
  const cut = (response) => response.writeHead(200, { "content-length": 99 }).write("half", () => response.destroy());
  await expect(fetchFrom(cut)).rejects.toMatchObject(refusal("failed", { class: "transient" }));
});

const nested = (depth) => `start<script>no()</script>${"<div>".repeat(depth)}deep &amp; end`;

it("still gives the words of a page that is nested too deeply to lay out", async () => {
  expect(await fetchFrom(reply(nested(200), "text/html"))).toBe("start deep & end");
});

it("still gives the words of a page that takes too long to lay out", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const timers = vi.spyOn(globalThis, "setTimeout");
  const text = fetchFrom(reply(nested(900_000), "text/html"));
  while (!timers.mock.calls.some(([, ms]) => ms === conversionMs)) await new Promise(setImmediate);
  timers.mockRestore();
  await vi.advanceTimersByTimeAsync(conversionMs);
  expect(await text).toBe("start deep & end");
});

it("follows five redirects and no more", async () => {
  const { url, host } = await serve((response, request) => {
    const left = Number(request.url.slice(1));
    response.writeHead(left ? 307 : 200, { location: `/${left - 1}` }).end("there");
  });
  expect(await get(`${url}/5`, { allow: [host] })).toBe("there");
  await expect(get(`${url}/6`, { allow: [host] })).rejects.toMatchObject(refusal("more than 5"));
});

it("refuses loopback however it is spelt, before it sends anything", async () => {
  const { port, requests } = await serve(reply("inside"));
  for (const host of ["127.0.0.1", "127.1", "2130706433", "0x7f.0.0.1", "0177.0.0.1", "[::ffff:127.0.0.1]", "a.test"]) {
    for (const scheme of ["http", "https"]) {
      await expect(get(`${scheme}://${host}:${port}`)).rejects.toMatchObject({ code: "address_refused" });
    }
  }
  expect(requests).toEqual([]);
});

it("lends no connection of an allowed call to another", async () => {
  const { port, requests } = await serve(reply("inside"));
  for (const entry of ["a.test", "127.0.0.1/32"]) {
    expect(await get(`http://a.test:${port}`, { allow: [entry] })).toBe("inside");
  }
  await expect(get(`http://a.test:${port}`)).rejects.toMatchObject({ code: "address_refused" });
  expect(requests).toHaveLength(2);
});

it("checks a redirect as it does the first URL", async () => {
  const inner = await serve(reply("inside"));
  for (const [location, why] of [
    [inner.url, "not a public"],
    [`http://a.test:${inner.port}`, "not a public"],
    [`ftp://${inner.host}`, "http or https"],
  ]) {
    await expect(fetchFrom((response) => response.writeHead(301, { location }).end())).rejects.toMatchObject(
      refusal(why),
    );
  }
  expect(inner.requests).toEqual([]);
});

it("takes only plain web URLs", async () => {
  const { url, host } = await serve(reply("inside"));
  for (const [given, why] of [
    ["data:,x", "http or https"],
    [host, "http or https"],
    [`http://me:pw@${host}`, "password"],
    [`${url}/${"a".repeat(8_000)}`, "longer than"],
  ]) {
    await expect(get(given, { allow: [host] })).rejects.toMatchObject(refusal(why));
  }
});

it.each([
  [404, "2", { class: "correctable" }],
  [503, "2", { class: "transient", retryAfterMs: 2_000 }],
  [429, "31", { class: "correctable" }],
])("classes status %i with a wait of %s seconds", async (status, wait, expected) => {
  const fetched = fetchFrom((response) => response.writeHead(status, { "retry-after": wait }).end());
  await expect(fetched).rejects.toMatchObject(refusal(String(status), expected));
});
