import { once } from "node:events";
import { createServer, get } from "node:http";
import { Socket } from "node:net";
import { Readable, Writable } from "node:stream";
import { ToolError } from "@agent/contracts";
import { expect, it, onTestFinished, vi } from "vitest";
import { attemptWith } from "./execute.fixture.ts";
import { resultParts } from "./result-parts.ts";

const partsOf = async (output, options) => (await attemptWith(() => output, options)).output.content;
const textOf = async (output, options) => (await partsOf(output, options))[0].text;
const text = (content) => ({ type: "text", text: content });
const png = Buffer.from("89504e470d0a1a0a00", "hex");
const image = { type: "image", mediaType: "image/png", data: png.toString("base64") };
const latin1 = { headers: { "content-type": "text/plain; charset=iso-8859-1" } };

it.each([
  [() => Buffer.from("hi"), "hi"],
  [() => new Response("hi"), "hi"],
  [() => new Response(Buffer.from("Zoë", "latin1"), latin1), "Zoë"],
  [() => Response.json({ id: 1 }), '{"id":1}'],
  [() => new Response("gone", { status: 404 }), { status: 404, body: "gone" }],
  [() => new Response(null, { status: 204 }), { status: 204, body: "" }],
  [() => new Blob(["h", "i"]), "hi"],
  [() => new Blob([new Uint8Array(3)], { type: "audio/wav" }), "[Blob (audio/wav, 3 bytes) cannot be shown]"],
  [() => new File(["hi"], "a.txt"), "[a.txt]\nhi"],
  [() => new Blob(["hi"]).stream(), "hi"],
  [() => Readable.from([Buffer.from([0xc3]), Buffer.from([0xab]), "!"]), "ë!"],
  [() => Readable.from([{ id: 1n }]), [{ id: "1" }]],
  [() => [Promise.resolve(new Error("no"))], [{ error: "no" }]],
  [() => new Writable(), "[Writable]"],
  [() => new Map([["a", 1]]).values(), [1]],
  [() => new Headers({ a: "1" }), [["a", "1"]]],
  [() => new URLSearchParams("a=1"), [["a", "1"]]],
  [
    () => ({
      async *[Symbol.asyncIterator]() {
        yield* [1, 2];
      },
    }),
    [1, 2],
  ],
  [() => [Promise.resolve({ a: Promise.resolve(new Response("hi")) })], [{ a: "hi" }]],
  [
    () => ({ type: "file", mediaType: "text/plain", data: "two words" }),
    { type: "file", mediaType: "text/plain", data: "two words" },
  ],
])("reads what a value holds, alone and inside another (%#)", async (make, expected) => {
  const alone = await textOf(make());
  expect([expected, JSON.stringify(expected)]).toContain(alone);
  expect(JSON.parse(await textOf({ in: new Set([make()]) }))).toEqual({ in: [expected] });
});

it.each([
  [image, [image]],
  [
    [text("Look."), image],
    [text("Look."), image],
  ],
  [[{ type: "image", mimeType: "image/jpeg", data: png }], [image]],
  [
    [{ type: "image", mediaType: "image/png", url: "https://example.com/a" }],
    [{ type: "image", mediaType: "image/png", url: "https://example.com/a" }],
  ],
  [{ id: 1, shot: image }, [text('{"id":1,"shot":"[Attachment 1: image, image/png]"}'), image]],
  [
    [{ ...image, id: 1 }],
    [text('[{"mediaType":"image/png","id":1,"data":"[Attachment 1: image, image/png]"}]'), image],
  ],
  [{ type: "image", image: png }, [image]],
  [{ type: "image", image: `data:image/png;base64,${image.data}` }, [image]],
  [
    [
      { ...image, type: "media" },
      { ...image, type: "image-data" },
    ],
    [image, image],
  ],
  [{ type: "file", name: "a.txt", mediaType: "text/plain", data: "aGk=" }, [text("[a.txt]\nhi")]],
  [new Blob([png]), [text("[Attachment 1: Blob, image/png]"), image]],
  [new Response(png), [text("[Attachment 1: Response, image/png]"), image]],
])("gives the model an image as an image (%#)", async (output, parts) => {
  expect(await partsOf(output)).toEqual(parts);
});

it("neither fetches, runs nor drains what the data only refers to", async () => {
  const run = vi.fn();
  const link = { type: "file", mediaType: "application/pdf", url: "https://example.com/a.pdf" };
  const page = { rows: [1], [Symbol.asyncIterator]: run };
  // biome-ignore lint/suspicious/noThenProperty: a query builder has one.
  const output = { link, page, query: { sql: "q", then: run }, socket: new Socket() };
  expect(await partsOf(output)).toEqual([
    text(JSON.stringify({ link, page, query: { sql: "q" }, socket: "[Socket]" })),
  ]);
  expect(run).not.toHaveBeenCalled();
});

it("shows a body that is referred to twice in both places, and marks a cycle through a promise", async () => {
  const response = new Response("hi");
  const output = { a: response, b: response };
  output.self = Promise.resolve(output);
  expect(await textOf(output)).toBe('{"a":"hi","b":"hi","self":"[Circular]"}');
  expect(await textOf(response)).toBe("[A Response whose body was already read]");
});

it("reports a write as made when its output cannot be read", async () => {
  async function* breaking() {
    yield "half";
    throw new ToolError("reset");
  }
  expect(await textOf(Readable.from(breaking()))).toBe("half\n[It could not be read: reset]");
  expect(await textOf([Promise.reject(new ToolError("no"))])).toBe('["[It could not be read: no]"]');
  expect(
    await textOf({
      get type() {
        throw new ToolError("no");
      },
      id: 1,
    }),
  ).toBe('{"type":"[It could not be read: no]","id":1}');
});

it("reports a write as made when it is stopped while its output is read", async () => {
  const cancel = new AbortController();
  const source = {
    start: (controller) => controller.enqueue("half"),
    pull: () => void setImmediate(() => cancel.abort(new Error("stopped"))),
  };
  const output = { body: new ReadableStream(source), never: new Promise(() => {}) };
  expect(JSON.parse(await textOf(output, { signal: cancel.signal }))).toEqual({
    body: "half\n[It could not be read: stopped]",
    never: "[A promise that is still pending]",
  });
});

it("cuts and closes a stream that never ends", async () => {
  const cancel = vi.fn();
  const stream = new ReadableStream({ pull: (controller) => controller.enqueue("a".repeat(1e6)), cancel });
  expect((await textOf(stream)).slice(1e7)).toBe("\n[The rest was too long to read]");
  expect(cancel).toHaveBeenCalled();
});

it.each([
  ...["done", "OK", "Approved", "apple\npear\nfig\n", "1234", "data: 3 rows", "https://example.com"].map((data) => ({
    data,
  })),
  { mediaType: "text/plain; charset=latin1", data: "done" },
  { mediaType: "application/octet-stream", data: "deadbeef" },
  { type: "image", mediaType: "image/png", data: "pending" },
  { type: "image", mediaType: undefined, image: "nginx" },
  { type: "image", mediaType: undefined, image: "https://example.com/a.png" },
  { mediaType: "application/pdf", url: "/files/a.pdf" },
  { mediaType: "application/zip", url: "https://example.com/a.zip" },
])("keeps a record that only looks like an attachment: %j", async (fields) => {
  const record = { type: "file", name: "status.txt", mediaType: "text/plain", ...fields };
  for (const output of [record, [record], { files: [record] }])
    expect(await partsOf(output)).toEqual([text(JSON.stringify(output))]);
});

it("does not wait for a promise inside a value", async () => {
  const output = { jobId: 7, finished: new Promise(() => {}), queued: Promise.resolve(true) };
  expect(await textOf(output)).toBe('{"jobId":7,"finished":"[A promise that is still pending]","queued":true}');
});

it.each([
  [(stream) => ({ log: stream }), 2000],
  [(stream) => ({ log: Readable.fromWeb(stream) }), 2000],
  [(stream) => new Response(stream), 5000],
])("gives up on a stream that has gone silent, and closes it (%#)", async (holding, ms) => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const cancel = vi.fn();
  const stream = new ReadableStream({ start: (controller) => controller.enqueue(Buffer.from("half")), cancel });
  const reading = resultParts(holding(stream), new AbortController().signal);
  await vi.advanceTimersByTimeAsync(ms);
  expect((await reading)[0].text).toMatch(new RegExp(`half.*had not ended after ${ms} ms`, "s"));
  expect(cancel).toHaveBeenCalled();
});

it("shares one limit among all the streams of a result, and counts objects by their size", async () => {
  const row = { text: "a".repeat(1e6) };
  const endless = () => new ReadableStream({ pull: (controller) => controller.enqueue(row) });
  expect((await textOf(Array.from({ length: 5 }, endless))).length).toBeLessThan(11e6);
});

const headers = { authorization: "Basic hush", cookie: "id=hush", "x-functions-key": "hush", accept: "text/csv" };

it.each([
  () => new Headers({ ...headers, "set-cookie": "id=hush" }),
  () => new Request("http://127.0.0.1/?api_key=hush", { headers }),
  () => Object.assign(new Error("401"), { config: { headers, auth: { username: "ann", password: "hush" } } }),
  () => {
    const _header = "GET / HTTP/1.1\r\nAuthorization: Bearer hush\r\nAccept: text/csv\r\n";
    const response = { rawHeaders: Object.entries(headers).flat(), request: { _header, auth: "ann:hush" } };
    response.request.res = response;
    return response;
  },
])("redacts the credentials in an HTTP client's objects, and keeps the data (%#)", async (make) => {
  const shown = await textOf({ from: make(), data: { nextPageToken: "p2" } });
  expect(shown).not.toContain("hush");
  expect(shown).toMatch(/text\/csv.*"nextPageToken":"p2"/);
});

it("redacts a response that is built on node:http, as axios builds it", async () => {
  const server = createServer((_, response) => response.setHeader("set-cookie", "id=hush").end("hi"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const request = get({ host: "127.0.0.1", port: server.address().port, headers, agent: false });
  const [data] = await once(request, "response");
  const shown = await textOf({ data, headers: data.headers, config: { headers }, request });
  expect(shown).not.toContain("hush");
  expect(JSON.parse(shown)).toMatchObject({ data: "hi", request: "[ClientRequest]" });
});

it("passes plain data on whole, whatever its fields are named", async () => {
  const output = { headers, config: { password: "hush" }, failure: new Error("no") };
  expect(JSON.parse(await textOf(output))).toEqual({ ...output, failure: { error: "no" } });
});
