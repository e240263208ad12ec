// A session goes on after a refusal, through the real adapters and against servers that check every other rule too.
import { describe, expect, it } from "vitest";
import { chat } from "../../packages/capability-llm/src/vendors/fakes/chat.fixture.ts";
import { demand, fakeServer } from "../../packages/capability-llm/src/vendors/fakes/server.fixture.ts";
import { fakes, natives } from "../../packages/capability-llm/src/vendors/vendors.fixture.ts";
import { setUp } from "../../packages/interface/src/harness.fixture.ts";
import { echo } from "./echo.fixture.ts";

const png = (content) => ({ type: "image", mediaType: "image/png", data: btoa(`\x89PNG\r\n\x1a\n${content}`) });
const [good, bad] = [png("a cat"), png("damaged")];
const holds = ({ body }, text) => JSON.stringify(body).includes(text);

/** A session with the named model. `change` gives what its vendor's fake does differently. */
async function sessionWith(name, steps, change) {
  const [provider, id] = name.split("/");
  const usual = fakes[provider] ?? chat;
  const fake = await fakeServer({ ...usual, ...change(usual) }, steps, { provider });
  const model = { provider, id, baseUrl: fake.baseUrl, apiKey: "test-key" };
  const { run } = await setUp([], { model, tools: [echo("look")] });
  return { say: (input) => run(input, { session: "s" }), sent: () => JSON.stringify(fake.requests.at(-1).body) };
}

const refusing = (text, status) => (usual) => ({
  check(request, options) {
    usual.check(request, options);
    demand(!holds(request, text), "Nope.", status);
  },
});

describe.each(natives)("%s", (name) => {
  it.each([400, 413, 415, 422])("goes on without an image that it answers with %i", async (status) => {
    const { say, sent } = await sessionWith(name, [], refusing(bad.data, status));
    await say("I am Ann.");
    expect((await say([{ type: "text", text: "Compare." }, good, bad])).status).toBe("failed");
    expect((await say("hello")).status).toBe("done");
    expect(sent()).toMatch(/I am Ann.*Compare.*Left out.*hello/);
    expect(sent()).toContain(good.data);
  });

  it("goes on without a signed call's argument and its result", async () => {
    const call = { reasoning: "I should look.", calls: [["look", { city: "Atlantis", days: 3 }]] };
    const { say, sent } = await sessionWith(name, [call], refusing("Atlantis", 400));
    expect([(await say("Go.")).status, (await say("hello")).status]).toEqual(["failed", "done"]);
    expect(sent()).toMatch(/days\\?":3,\\?"omitted.*The call ran.*hello/);
  });
});

it("goes on after Claude has stopped a reply with a refusal", async () => {
  const { say, sent } = await sessionWith("anthropic/m", [], (usual) => ({
    answer(reply, request, options) {
      const answer = JSON.stringify(usual.answer(reply, request, options));
      return JSON.parse(holds(request, "Something harmful.") ? answer.replaceAll("end_turn", "refusal") : answer);
    },
  }));
  await say("I am Ann.");
  expect((await say("Something harmful.")).error.code).toBe("content_filtered");
  expect((await say("hello")).status).toBe("done");
  expect(sent()).toMatch(/I am Ann.*Left out.*hello/);
});
