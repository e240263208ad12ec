import { expect, it } from "vitest";
import { gate, settle } from "../../harness.fixture.ts";
import { mostBytesInAnswer, pageWithBytes, withBytes } from "./load.ts";
import { lettersIn, photo } from "./photos.fixture.ts";
import { attachmentBlobs, withReferences } from "./references.ts";

const holder = { session: "s" };

/** A message with a reference for each photo, and a store that has their bytes. */
function stored(letters, length) {
  const bytes = new Map();
  const messages = [...letters].map((letter) =>
    withReferences({ role: "user", content: [photo(letter, length)] }, bytes),
  );
  const blobs = attachmentBlobs(undefined, bytes);
  return { messages, store: { blob: async (key) => blobs.find(({ hash }) => hash === key)?.text } };
}

it("gives a reader the newest bytes up to its limit, and notes for the rest", async () => {
  const { messages, store } = stored("abc", 2_000);
  const read = await withBytes(store, holder, messages, 5_000);
  expect(lettersIn(read)).toBe("bc");
  expect(read[0].content[0].text).toMatch(/^\[Left out to keep this answer small: an image/);
});

it("gives no bytes to another scope that names the same hash", async () => {
  const { messages, store } = stored("a", 2_000);
  expect(lettersIn(await withBytes(store, { ...holder, scope: "other" }, messages))).toBe("");
});

it("bounds the bytes of a page, and of all the readers that load at once", async () => {
  const { messages, store } = stored("a", mostBytesInAnswer * 0.51);
  expect(lettersIn(await pageWithBytes(store, [...messages, ...messages], () => holder))).toBe("a");

  const [held, asked] = [gate(), []];
  const slow = { blob: (key) => asked.push(key) && held.opened.then(() => undefined) };
  const readers = [1, 2, 3].map(() => withBytes(slow, holder, messages));
  await expect.poll(() => asked.length).toBe(1);
  await settle();
  expect(asked).toHaveLength(1);
  held.open();
  await Promise.all(readers);
  expect(asked).toHaveLength(3);
});
