import { expect, it } from "vitest";
import { call, refusal } from "./call.fixture.ts";
import { readArtifactTool } from "./read-artifact.ts";

const read = (text, input) =>
  call(
    readArtifactTool("read", async (session, id) => (session === "session" && id === "a" ? text : undefined)),
    { id: "a", ...input },
  );

it("gives pages that split no character", async () => {
  expect(await read("ab😀cd", { length: 3 })).toBe("ab\n[Characters 0 to 2 of 6. Go on with offset 2.]");
  expect(await read("ab😀cd", { offset: 2 })).toBe("😀cd\n[Characters 2 to 6 of 6. This is the end.]");
});

it("searches for plain text in any case, and says where to go on", async () => {
  expect(await read("axb A.B", { search: "a.b" })).toBe("At 4: axb A.B");
  expect(await read("x".repeat(21), { search: "x" })).toMatch(/Search again with offset 20\.]$/);
});

it("refuses an unknown id, and an offset past the end", async () => {
  await expect(read("ab", { id: "b" })).rejects.toMatchObject(refusal("no artifact with that id"));
  await expect(read("ab", { offset: 2 })).rejects.toMatchObject(refusal("only 2 characters"));
});
