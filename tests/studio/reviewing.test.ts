import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { eventually } from "../project.fixture.ts";
import { button, describeStudio, expectUsable, sees, shopServer, widths } from "../studio.fixture.ts";

/** The agent makes the call on its input's last line. `pay` waits for a file named go, and `mail` gives its arguments. */
const config = `import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { agent, builtins, tool, ToolError, z } from "belay-agent";
import { scriptedModel } from "belay-agent/testing";
const model = scriptedModel(({ messages }) => {
  const { role, content } = messages.at(-1);
  const [, name, input] = (role === "user" && /^(\\w+) (\\{.*)$/m.exec(content[0].text)) || [];
  return name ? { text: "I will see to it.", calls: [{ name, input }] } : "How can I help?";
});
const pay = tool({ name: "pay", description: "Pays.", needsApproval: true, input: z.object({ cents: z.int() }),
  async execute({ cents }) {
    while (!existsSync("go")) await sleep(20);
    if (cents > 100) throw new ToolError("The bank refused it.");
    return ("Paid " + cents + ".\\n").repeat(30);
  } });
const mail = tool({ name: "mail", description: "Mails.", needsApproval: true, execute: (input) => ({ ...input, ref: encodeURI(input.ref) }),
  input: z.object({
  to: z.array(z.string()), body: z.string(), tone: z.enum(["warm", "firm"]), urgent: z.boolean().optional(),
  cc: z.string().nullable(), subject: z.string().optional(), ref: z.string(), tags: z.record(z.string(), z.number()) }) });
export default { agents: [agent({ name: "shop", model, tools: [pay, mail, builtins.askPerson()] })],
  server: { keys: ["ann", "bo"].map((name) => ({ name, key: name + "-key-00000001", can: ["admin"] })) } };
`;

describeStudio("reviewing", (visit) => {
  /** A server on which `api` and `start` act as Ann, and the way to open its inbox as Bo. */
  async function desk() {
    const shop = await shopServer({ keys: [{ key: "ann-key-00000001" }] }, { "belay.config.mjs": config });
    return {
      ...shop,
      ask: async (...args) => (await shop.start(...args)).interrupts[0].id,
      answer: (id, answer) => shop.api(`interrupts/${id}/answer`, answer),
      letPay: () => writeFileSync(join(shop.folder, "go"), ""),
      async open(screen) {
        const page = await visit(shop.url, { ...screen, hash: "#/inbox", expected: /status of (400|401|404|409)/ });
        await page.getByLabel("Key").fill("bo-key-00000001");
        await page.keyboard.press("Enter");
        await page.getByRole("article").first().waitFor();
        return page;
      },
    };
  }
  const cardOf = (page, text) => page.getByRole("article").filter({ hasText: text });
  /** Where each card begins and ends, however far the page is scrolled. */
  const places = (page) =>
    page.getByRole("article").evaluateAll((cards) => cards.map((card) => [card.offsetTop, card.offsetHeight]));

  it.each(widths)("moves no card for an answer, a result, an arrival or a deletion, on a %s", async (_, screen) => {
    const shop = await desk();
    const ids = [];
    for (const cents of [1, 2, 3, 400])
      ids.push(await shop.ask(`pay {"cents":${cents}}`, { scope: "acme", user: { id: `u${cents}` } }));
    const page = await shop.open(screen);
    const before = await places(page);
    const [first, last] = [cardOf(page, '"cents": 1'), cardOf(page, '"cents": 400')];

    await button(first, "Approve").scrollIntoViewIfNeeded();
    const { x, y } = await button(first, "Approve").boundingBox();
    await button(first, "Approve").click();
    await sees(first, "The call has no result yet.");
    await page.mouse.click(x + 10, y + 10);
    await shop.answer(ids[1], { type: "deny", reason: "No.\n".repeat(20) });
    await sees(page, "Denied by ann");
    await shop.api("erasures", { scope: "acme", user: "u3" });
    await sees(page, "This has been deleted");
    await shop.ask('pay {"cents":5}');
    await sees(page, '"cents": 5');
    expect(await button(page, "Approve").count()).toBe(2);
    await button(last, "Approve").click();
    await sees(last, "Approved by bo");
    shop.letPay();
    await sees(first, "Paid 1.");
    await sees(last, "The bank refused it.");

    expect((await places(page)).slice(0, 4)).toEqual(before);
    await expectUsable(page);
  });

  it.each(widths)(
    "keeps what was typed when a colleague answers first, and says who did, on a %s",
    async (_, screen) => {
      const shop = await desk();
      shop.letPay();
      const ids = [await shop.ask('pay {"cents":1}'), await shop.ask('pay {"cents":2}')];
      const page = await shop.open(screen);
      const [typing, racing] = [cardOf(page, '"cents": 1'), cardOf(page, '"cents": 2')];

      await button(typing, "Deny…").click();
      await page.keyboard.type("Looks like");
      const box = await typing.getByRole("textbox").boundingBox();
      await shop.answer(ids[0], { type: "approve" });
      await sees(typing, "Paid 1.");
      await sees(typing.getByRole("alert"), "What you typed is kept below.");
      await page.keyboard.type(" fraud");
      await page.keyboard.press("Escape");
      expect(await typing.getByRole("textbox").inputValue()).toBe("Looks like fraud");
      expect(await typing.getByRole("textbox").boundingBox()).toEqual(box);
      expect(await button(typing, "Deny").isDisabled()).toBe(true);

      await page.route("**/answer", (route) => shop.answer(ids[1], { type: "approve" }).then(() => route.continue()));
      await button(racing, "Deny…").click();
      await page.keyboard.type("Paid already");
      await button(racing, "Deny").click();
      await sees(racing.getByRole("alert"), "Your answer was not used.");
      expect(await racing.locator(".outcome").innerText()).toMatch(/^Approved by ann\s.*\d:\d\d:\d\d/);
      expect(await racing.getByRole("textbox").inputValue()).toBe("Paid already");
      await expectUsable(page);
    },
  );

  it.each(widths)("shows what led to a call, and edits it and replies in forms, on a %s", async (_, screen) => {
    const shop = await desk();
    const mail = {
      to: ["a@x", "b@x"],
      body: "Dear Zoë,\nSorry.",
      tone: "warm",
      cc: null,
      ref: "a\u202eb",
      tags: { n: 1 },
    };
    // The model is not shown an invisible character, but it can write one as an escape.
    const escaped = JSON.stringify(mail).replace("\u202e", "\\u202e");
    await shop.start("My kettle leaks.", { session: "s" });
    await shop.ask(`${"It is really very urgent. ".repeat(8)}The end.\nmail ${escaped}`, { session: "s" });
    const properties = { size: { enum: ["S", "M"] }, count: { type: "integer" }, gift: { type: "boolean" } };
    const schema = { type: "object", properties, required: ["size", "count", "gift"] };
    await shop.ask(`ask_person ${JSON.stringify({ question: "Which?", schema })}`);
    const page = await shop.open(screen);
    const [call, question] = [cardOf(page, "Exactly what would run"), cardOf(page, "The agent asks")];
    const jsonIn = async (card, within) => JSON.parse(await card.locator(`.outcome ${within} .code`).innerText());

    for (const text of ["My kettle leaks.", "urgent. The end.", "I will see to it."]) await sees(call, text);
    expect(await call.locator("pre").innerText()).toContain("Dear Zoë,\nSorry.");
    await button(call, "Edit…").click();
    await button(call, "Remove to 1").click();
    await button(call, "Add to to").click();
    await call.getByRole("textbox", { name: "to 2" }).fill("c@x");
    await call.getByLabel("tone").selectOption("firm");
    await expectUsable(page);
    await button(call, "Use JSON").click();
    await button(call, "Use the form").click();
    await call.getByLabel("urgent").check();
    await button(call, "Approve the edit").click();
    await sees(call, "The call worked.");
    const edited = { ...mail, to: ["b@x", "c@x"], tone: "firm", urgent: true, ref: encodeURI(mail.ref) };
    expect(await jsonIn(call, ".outcome-line")).toEqual(edited);

    await question.getByLabel("size").selectOption("M");
    await question.getByLabel("count").fill("12345678901234567891");
    await question.getByLabel("gift").selectOption("No");
    await button(question, "Reply").click();
    await sees(question, "would be sent as 12345678901234567000");
    await question.getByLabel("count").fill("2");
    await button(question, "Reply").click();
    await sees(question, "Answered by bo");
    expect(await jsonIn(question, "blockquote")).toEqual({ size: "M", count: 2, gift: false });
  });

  it("keeps what was typed across a filter and another page, and calls a cancelled call that", async () => {
    const shop = await desk();
    await shop.ask('pay {"cents":1}', { runId: "one" });
    await shop.ask('pay {"cents":22}');
    const page = await shop.open(widths[0][1]);
    const card = cardOf(page, '"cents": 1');
    await button(card, "Deny…").click();
    await page.keyboard.type("Ask first");
    await card.getByRole("link", { name: "Conversation" }).click();
    await page.getByRole("heading", { name: "Chat" }).waitFor();
    await page.goBack();
    await page.getByLabel("Search").fill('"cents":1');
    await sees(page, "1 of 2 match");
    expect(await card.getByRole("textbox").inputValue()).toBe("Ask first");
    await shop.api("runs/one/cancel", {});
    await sees(card, "The call did not run.");
    expect(await card.locator(".status").innerText()).toBe("cancelled");
  });

  it.each(widths)("counts, filters and searches, and is told of changes, on a %s", async (_, screen) => {
    const shop = await desk();
    const ids = [];
    for (let cents = 101; cents <= 123; cents++) ids.push(await shop.ask(`pay {"cents":${cents}}`));
    await shop.answer(ids[0], { type: "deny", reason: "Crème brûlée" });
    await shop.answer(ids[1], { type: "deny" });
    const page = await shop.open(screen);
    const expectCards = (count) => eventually(async () => expect(await page.getByRole("article").count()).toBe(count));
    const search = async (text) => {
      await page.getByLabel("Search").fill(text);
      await page.keyboard.press("Enter");
    };
    await sees(page, "21 waiting");
    await expectCards(20);

    // The page's timers stand still from here, so only the server can tell it of the question.
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 60_000);
    await shop.ask('ask_person {"question":"Which?"}');
    await sees(page, "22 waiting");
    await page.clock.resume();
    await expectCards(20);
    await button(page, "Show more").click();
    await expectCards(22);
    await page.getByLabel("Kind").selectOption("Questions");
    await sees(page, "1 of 22 match");
    await expectCards(1);
    await page.getByLabel("Kind").selectOption("All");
    await search("123");
    await cardOf(page, '"cents": 123').waitFor();
    await expectCards(1);

    await search("");
    await page.getByRole("link", { name: "History" }).click();
    await expectCards(2);
    await search("CREME");
    await expectCards(1);
    await page.locator("summary").click();
    for (const text of ["Denied by ann", "The call did not run.", "I will see to it."]) await sees(page, text);
    await expectUsable(page);
  });
});
