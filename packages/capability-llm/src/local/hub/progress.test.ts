import { expect, it } from "vitest";
import { progress } from "./progress.ts";

function drawn(isTTY: boolean): string {
  let text = "";
  const bar = progress(2e9, { isTTY, write: (piece) => (text += piece) });
  for (let chunk = 1; chunk <= 1000; chunk++) bar.show(chunk * 2e6);
  bar.end();
  return text;
}

it("redraws one line on a terminal", () => {
  expect(drawn(true)).toMatch(/^(\r {2}\[[#-]{24}\] \d+% of 2\.00 GB){100}\n$/);
});

it("prints five plain lines anywhere else", () => {
  expect(drawn(false)).toMatch(/^( {2}\d+0% of 2\.00 GB\n){5}$/);
});
