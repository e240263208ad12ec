import { expect, it } from "vitest";
import { stripTags } from "./strip-tags.ts";

it.each([
  ["<B>T</B>ea<p>time</p>now", "Tea time now"],
  ["Caf&eacute;&nbsp;&#x27;&amp;lt; AT&T", "Café '&lt; AT&T"],
  ["a<!-- <p>no -->b<script>if (x<y) no('<p>')</script>c<STYLE>p{}</STYLE>d", "a b c d"],
  ['<a title="1 > 0">link</a>', "link"],
  ["<em>Is</em> a<b, or 1 < 2?", "Is a<b, or 1 < 2?"],
  ["a<script>never closed", "a"],
])("gives the words of %s", (html, words) => expect(stripTags(html)).toBe(words));

// At this size, quadratic work would outlast the test's timeout.
it.each(["<div>", "<svg>", "<!--", "<a b=", "<script>"])("copes with %s repeated half a million times", (piece) => {
  expect(stripTags(`start ${piece.repeat(500_000)}<p>`)).toBe("start");
});
