import { expect, it } from "vitest";
import { childMessages, toMessages } from "./run-input.ts";

const given = { type: "image", mediaType: "", url: "data:text/plain,two%20words" };
const normal = { type: "file", mediaType: "text/plain", data: btoa("two words") };
const history = (part) => [
  { role: "user", content: [part] },
  { role: "assistant", content: [{ type: "call", id: "1", name: "look", arguments: "{}" }] },
  { role: "tool", content: [{ type: "result", callId: "1", name: "look", content: [part], isError: false }] },
];

it.each([toMessages, childMessages])("%o normalises attachments in parts, messages and results", (read) => {
  expect(read([given])).toEqual([{ role: "user", content: [normal] }]);
  expect(read(history(given))).toEqual(history(normal));
});

it.each([toMessages, childMessages])("%o says which attachment it refuses", (read) => {
  const legacy = { type: "file", mediaType: "text/csv", name: "a.csv", data: "Wm/r" };
  const message = expect.stringMatching(/^The input: \[0\].content\[1\]: The file "a.csv" .* Save it as UTF-8/);
  expect(() => read([{ role: "user", content: [given, legacy] }])).toThrow(
    expect.objectContaining({ code: "invalid_input", message }),
  );
});
