import { expect, it } from "vitest";
import { longJson } from "./long-json.ts";

const tree = { nodes: [{ nodes: [{ text: "订单 🧗\n" }, undefined], error: undefined }], at: new Date(0) };

it.each([
  ["a short answer", { tree, empty: [], none: undefined, nothing: null }],
  ["a long answer", { items: Array(20_000).fill(tree), nextCursor: null }],
  ["a list", [1, "two", []]],
])("gives the same bytes as Response.json for %s", async (_, value) => {
  const response = await longJson(value);
  const text = await response.text();
  expect([text === JSON.stringify(value), response.headers.get("content-type")]).toEqual([true, "application/json"]);
  expect(Number(response.headers.get("content-length") ?? Buffer.byteLength(text))).toBe(Buffer.byteLength(text));
});
