import { expect, it } from "vitest";
import { conversation } from "../vendors/conversation.fixture.ts";
import { natives, vendor } from "../vendors/vendors.fixture.ts";
import { sendableParts } from "./content-parts.ts";

const jpeg = btoa("\xff\xd8\xff\xe0");

it.each(natives)("sends %s the attachments of an old journal in their normal form", async (name) => {
  const fake = await vendor(name, ["Seen."]);
  const content = [
    { type: "file", mediaType: "text/plain", url: "data:text/plain,two%20words" },
    { type: "file", mediaType: "application/vnd.ms-excel", name: "a.csv", data: btoa("city,Oslo") },
    { type: "file", mediaType: "text/csv; charset=windows-1252", data: btoa("Zo\xeb \x80") },
    { type: "file", mediaType: "image/png", data: jpeg },
    { type: "image", mediaType: "image/*", url: "https://files.example/a.webp" },
  ];
  await conversation(fake.model, { history: [{ role: "user", content }] }).ask();
  const sent = JSON.stringify(fake.sent());
  for (const expected of ["holds:\\ntwo words", "holds:\\ncity,Oslo", "holds:\\nZoë €", "image/jpeg", jpeg, "a.webp"])
    expect(sent).toContain(expected);
  expect(sent).not.toMatch(/image\/(\*|png)|data:text|ms-excel/);
  expect(sent.includes("image/webp")).toBe(name.startsWith("google/"));
});

it("still sends what an old journal holds and an input may not, but never binary data as text", () => {
  const local = { type: "image", mediaType: "image/png", url: "file:///a.png" };
  const [legacy, binary] = ["Wm/r", "AAAA"].map((data) => ({ type: "file", mediaType: "text/csv", data }));
  expect(sendableParts([local, legacy, binary])).toEqual([
    local,
    { type: "text", text: "The file, in which \ufffd stands for bytes that are not UTF-8, holds:\nZo\ufffd" },
    { type: "text", text: expect.stringMatching(/^\[The file cannot be used/) },
  ]);
});
