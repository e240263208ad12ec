import { expect, it } from "vitest";
import { served } from "../server.fixture.ts";

it("gives the newest messages of a very large session, and the others by a cursor", async () => {
  const { api, run } = await served();
  for (const letter of "abcd") await run(letter.repeat(9e6), { agent: "sum", session: "s" });
  const startsIn = ({ messages }) => messages.map(({ content }) => content[0].text[0]).join("");
  const { body: newest } = await api("/v1/sessions/s");
  expect([startsIn(newest), newest.nextCursor]).toEqual(["{b{c{d{", "1"]);
  const { body: earlier } = await api("/v1/sessions/s?cursor=1");
  expect([startsIn(earlier), earlier.nextCursor]).toEqual(["a", undefined]);
});
