import { expect, it, vi } from "vitest";
import { conversation, user } from "../vendors/conversation.fixture.ts";
import { natives, vendor } from "../vendors/vendors.fixture.ts";

const jpeg = (filler, length) => btoa(`\xff\xd8\xff${filler.repeat(length)}`);
const [small, large] = [(filler) => jpeg(filler, 30), (filler) => jpeg(filler, 90_000)];

/** A history with attachments in an input and in a result, among text that is not ASCII. */
const historyWith = (dataOf) => [
  user([
    { type: "text", text: "Zoë's 订单" },
    { type: "image", mediaType: "image/png", data: dataOf("a") },
    { type: "file", mediaType: "", url: `data:image/jpeg;base64,${small("b")}` },
  ]),
  { role: "assistant", content: [{ type: "call", id: "earlier01", name: "look", arguments: "{}" }] },
  {
    role: "tool",
    content: [
      {
        type: "result",
        callId: "earlier01",
        name: "look",
        content: [{ type: "image", mediaType: "image/jpeg", data: dataOf("c").replace(/.{76}/g, "$&\n") }],
      },
    ],
  },
];

it.each(natives)("sends %s large attachments as it does small ones, and never writes them as JSON", async (name) => {
  const fake = await vendor(name, ["Seen.", "Seen."]);
  await conversation(fake.model, { history: historyWith(small) }).ask();
  const stringify = vi.spyOn(JSON, "stringify");
  await conversation(fake.model, { history: historyWith(large) }).ask();
  const written = stringify.mock.results.filter(({ value }) => value?.includes("Zoë"));
  stringify.mockRestore();

  const expected = JSON.stringify(fake.sent(0)).replace(small("a"), large("a")).replace(small("c"), large("c"));
  expect(JSON.stringify(fake.sent(1))).toBe(expected);
  expect(written[0].value.length).toBeLessThan(10_000);
});

it("keeps Anthropic's signed thinking while a large attachment stays the same, and not once it has changed", async () => {
  const fake = await vendor("anthropic/claude-opus-5-5", [{ reasoning: "Hm.", text: "Seen." }, "Yes.", "No."]);
  const photo = (filler) => user([{ type: "image", mediaType: "image/jpeg", data: large(filler) }]);
  const history = [photo("a")];
  await conversation(fake.model, { history }).ask();

  await conversation(fake.model, { history: history.with(0, photo("a")) }).ask("Again?");
  expect(JSON.stringify(fake.sent())).toContain('"signature"');
  await conversation(fake.model, { history: history.with(0, photo("b")) }).ask("Again?");
  expect(JSON.stringify(fake.sent())).not.toContain('"signature"');
});
