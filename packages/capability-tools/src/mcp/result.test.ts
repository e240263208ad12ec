import { expect, it } from "vitest";
import { partsOf } from "./result.ts";

const resource = (name, mimeType, bytes) => ({
  type: "resource",
  resource: { uri: `file:///${name}`, mimeType, blob: btoa(bytes) },
});
const text = (value) => ({ type: "text", text: value });

it.each([
  [resource("a.ts", "video/mp2t", "let a;"), text("[resource file:///a.ts]\nlet a;")],
  [resource("n.md", undefined, "\xff\xfe#\0"), text("[resource file:///n.md]\n#")],
  [resource("a.csv", "text/csv; charset=windows-1252", "\x80"), text("[resource file:///a.csv]\n€")],
  [resource("a.csv", "text/csv", "Zo\xeb"), text(expect.stringMatching(/"a.csv" cannot be used.*UTF-8/))],
  [resource("a.txt", "text/plain", "\0\0\0"), text(expect.stringContaining("cannot be used"))],
  [
    resource("a.pdf", "text/plain", "%PDF-1.4"),
    { type: "file", mediaType: "application/pdf", name: "a.pdf", data: btoa("%PDF-1.4") },
  ],
  [
    { type: "image", mimeType: "image/jpg", data: "data:image/png;base64,/9j/" },
    { type: "image", mediaType: "image/jpeg", data: "/9j/" },
  ],
  [{ type: "image", mimeType: "image/png", data: "not base64!" }, text(expect.stringContaining("not base64"))],
])("reads an attachment as an input's is read, and leaves a note for a bad one: %j", (block, part) => {
  expect(partsOf({ content: [block] })).toEqual([part]);
});

it.each([
  [{ content: [{ ...text("Hi"), annotations: { audience: ["user"] } }] }, "Hi"],
  [{ content: [{ type: "resource_link", uri: "a:b", name: "B", mimeType: "text/csv" }] }, "[link to a:b: B, text/csv]"],
  [{ content: [{ type: "video" }] }, '[content of the type "video" cannot be shown]'],
  [{ structuredContent: [1] }, "[1]"],
  [{ content: [], structuredContent: false }, "false"],
])("gives the model %j as text", (result, expected) => {
  expect(partsOf(result)).toEqual([text(expected)]);
});
