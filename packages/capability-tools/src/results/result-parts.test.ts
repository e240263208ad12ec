import { Socket } from "node:net";
import { Readable, Writable } from "node:stream";
import { ToolError } from "@agent/contracts";
import { expect, it, vi } from "vitest";
import { attemptWith } from "./execute.fixture.ts";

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
    never: "[It could not be read: stopped]",
  });
});

it("cuts and closes a stream that never ends", async () => {
  const cancel = vi.fn();
  const stream = new ReadableStream({ pull: (controller) => controller.enqueue("a".repeat(1e6)), cancel });
  expect((await textOf(stream)).slice(1e7)).toBe("\n[The rest was too long to read]");
  expect(cancel).toHaveBeenCalled();
});
