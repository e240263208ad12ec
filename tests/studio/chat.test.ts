import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { eventually } from "../project.fixture.ts";
import { button, describeStudio, expectUsable, say, sees, shopServer, widths } from "../studio.fixture.ts";

/** An agent that replies with all that it was sent. */
const mirror = `import { scriptedModel } from "belay-agent/testing";
const model = scriptedModel(({ messages }) => {
  const parts = messages.at(-1).content.map((part) => part.text ?? part.mediaType);
  return messages[0].content[0].text + " got " + parts.join(", ");
});
const instructions = ({ data, user, scope }) => JSON.stringify({ data, user, scope });
export default { agents: [{ name: "mirror", model, instructions }] };
`;

/** A PNG of one pixel. */
const dot = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

const expectInView = (locator) =>
  eventually(async () => {
    const [own, view] = [await locator.boundingBox(), await locator.page().locator(".scroller").boundingBox()];
    expect(own.y).toBeGreaterThanOrEqual(view.y);
    expect(own.y + own.height).toBeLessThanOrEqual(view.y + view.height);
  });

describeStudio("the chat", (visit) => {
  it("chats: streams, rejoins, approves inline, stops, and shows what others wrote as text", async () => {
    const shop = await shopServer();
    const page = await visit(shop.url);
    const log = page.getByRole("log");
    await sees(page, "Talk to shop");

    await say(page, "stream");
    await sees(log, /^The start,\s*$/);
    await button(page, "Stop").click();
    await sees(log, "cancelled");
    const starts = (count) => eventually(async () => expect(await log.getByText(/^The start,$/).count()).toBe(count));
    await starts(1);
    await say(page, "stream");
    await starts(2);
    await page.reload();
    await starts(2);
    writeFileSync(join(shop.folder, "go"), "");
    await sees(log, /^The start,\s+and the rest\.$/);

    const markup = `<img src=x.png onerror=alert(1)><b>bold</b> ![a](y.png) ${"w".repeat(200)}`;
    await say(page, markup);
    await sees(log, `You said: ${markup.replace("![a](y.png)", "[Image: a]")}`);
    await say(page, `look {"at":"<i>shelf</i>"}`);
    await sees(log, "Result: <i>shelf</i>");

    const task = String.raw`refund {"cents":900,"to":"ann\u202e\u200b\u0007<b>"}`;
    await say(page, `clerk ${JSON.stringify({ task })}`);
    const card = log.getByRole("article", { name: "Approval needed: refund" });
    await card.waitFor();
    expect(await card.locator("pre").textContent()).toContain(String.raw`"to": "ann\u202e\u200b\u0007<b>"`);
    expect(await log.locator("img, b, i").count()).toBe(0);
    await log.locator("summary", { hasText: "look" }).click();
    await expectUsable(page);
    expect(shop.read("ledger.txt")).toBe("");
    const receipt = log.getByRole("region", { name: "Actions" });
    await sees(receipt, "pending");
    await button(card, "Approve").dblclick();
    await sees(log, "Result: Result: Refunded 900");
    await sees(receipt, "done");
    expect(await receipt.locator("code").textContent()).toBe(
      String.raw`refund { "cents": 900, "to": "ann\u202e\u200b\u0007<b>" }`,
    );
    expect(shop.read("ledger.txt")).toBe("900 ");
    expect(await log.getByText("The start, and the rest.").count()).toBe(1);

    expect(await page.locator(".session-links .one-line").allTextContents()).toEqual(["stream"]);

    await button(log, "Rewind…").last().click();
    await expectUsable(page);
    await button(page, "Rewind to before this").click();
    await sees(log, "1 rewound run");
    expect(await log.getByText("Refunded 900").count()).toBe(0);
    await say(page, `clerk ${JSON.stringify({ task })}`);
    await sees(log, /Result: Result: This call did not run again/);
    expect(shop.read("ledger.txt")).toBe("900 ");
  });

  it.each(widths)("shows Markdown, but no HTML or image, on a %s", async (_, screen) => {
    const shop = await shopServer();
    const lines = [
      "\n\n### Plan\n\n3. **one**\n   - `a<b>`\n\n| | Cents |\n|---|--:|\n| lamp | 900 |\n\n```js\nif (a < b) go();\n```",
      "[docs](https://docs.test/a) [run](javascript:alert(1)) [inbox](#/inbox) ![chart](https://img.test/a.png)",
      '<script>alert(1)</script><img src="https://img.test/b.png"> pay&#x202e;gpj notes.md',
    ];
    const { session } = await shop.start(lines.join("\n\n"));
    await shop.start(`${"*".repeat(10_000)}deep${"*".repeat(10_000)}`, { session });
    await shop.start('refund {"cents":1,"to":"**ann** _b_"}', { session });
    const page = await visit(shop.url, { ...screen, hash: `#/chat/${session}` });
    const reply = page.locator(".markdown").first();
    await reply.getByRole("heading", { name: "Plan" }).waitFor();
    const texts = (selector) => reply.locator(selector).allTextContents();
    expect(await texts("ol[start='3'] strong, ol ul code, th, tbody td, pre")).toEqual(
      "one|a<b>|Cents|lamp|900|if (a < b) go();".split("|"),
    );
    expect(await reply.getByRole("columnheader").isVisible()).toBe(true);
    expect(await reply.getByRole("link").evaluateAll((links) => links.map(({ href }) => href))).toEqual([
      "https://docs.test/a",
      "https://img.test/a.png",
      "https://img.test/b.png",
    ]);
    await sees(reply, String.raw`<script>alert(1)</script><img src="https://img.test/b.png"> pay\u202egpj notes.md`);
    expect(await page.getByRole("log").locator("img, script").count()).toBe(0);
    await sees(page, "You said: deep");
    await sees(page.getByRole("article"), "**ann** _b_");
    await expectUsable(page);
  });

  it.each(widths)("shows an earlier approval's result last and in view, on a %s", async (_, screen) => {
    const shop = await shopServer();
    const { session } = await shop.start(`clerk ${JSON.stringify({ task: 'refund {"cents":7}' })}`);
    // More than the first page, so that the approval is found by other means.
    for (let at = 1; at <= 22; at++) await shop.start(`later ${at}`, { session });
    const page = await visit(shop.url, { ...screen, hash: `#/chat/${session}` });
    const log = page.getByRole("log");
    await expectInView(log.getByText("You said: later 22"));
    await button(log, "Approve").click();
    await expectInView(log.locator(".turn").last().getByText("Refunded 7", { exact: true }));

    await page.reload();
    await button(log, "Show earlier messages").click();
    await sees(log, /^You said: later 1$/);
    await expectInView(log.getByText(/^You said: later 3$/));
    await eventually(async () =>
      expect(await log.innerText()).toMatch(/Approved.*later 1\b.*later 22.*goes on with.*Refunded 7/s),
    );
    await button(page, "Go to the latest").click();
    await expectInView(log.getByText("Inspect run").last());
  });

  it.each(widths)("keeps a card and its typed text when someone else answers, on a %s", async (_, screen) => {
    const shop = await shopServer();
    const { session, interrupts } = await shop.start('refund {"cents":7}');
    for (let at = 1; at <= 5; at++) await shop.start(`later ${at}`, { session });
    const page = await visit(shop.url, { ...screen, hash: `#/chat/${session}` });
    const card = page.getByRole("article");
    await sees(page, "You said: later 5");
    await button(card, "Deny…").click();
    await card.getByRole("textbox").fill("Too late");
    await shop.api(`interrupts/${interrupts[0].id}/answer`, { type: "approve" });
    await sees(page.locator(".turn").last(), /^Refunded 7$/);
    await sees(card, "Approved");
    expect(await card.getByRole("textbox").inputValue()).toBe("Too late");
    await expectInView(card.getByRole("textbox"));
  });

  it.each(widths)("keeps a draft for each conversation, on a %s", async (_, screen) => {
    const shop = await shopServer();
    for (const session of ["a", "b"]) await shop.start(`I am ${session}`, { session });
    const page = await visit(shop.url, { ...screen, hash: "#/chat/a" });
    const box = page.getByLabel("Message");
    const holds = async (hash, text) => {
      await page.goto(`${shop.url}/#/${hash}`);
      await eventually(async () => expect(await box.inputValue()).toBe(text));
    };
    await box.fill("for a");
    await holds("chat/b", "");
    await box.fill("for b");
    await holds("chat", "");
    await box.fill("for a new one");
    await page.goto(`${shop.url}/#/runs`);
    await holds("chat/a", "for a");
    await page.reload();
    await holds("chat/b", "for b");
    await holds("chat", "for a new one");

    // The reply to a message comes after the user has left for another conversation.
    const sending = new Promise((resolve) => void page.route("**/v1/runs", resolve));
    await box.press("Enter");
    await holds("chat/b", "for b");
    await (await sending).continue();
    await page.locator(".session-links", { hasText: "for a new one" }).waitFor({ state: "attached" });
    expect([new URL(page.url()).hash, await box.inputValue()]).toEqual(["#/chat/b", "for b"]);
    await holds("chat", "");
  });

  it.each(widths)("sends attachments, data and a user, on a %s", async (_, screen) => {
    const shop = await shopServer({}, { "belay.config.mjs": mirror });
    const page = await visit(shop.url, screen);
    const attach = async (...files) => {
      const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Attach files").click()]);
      await chooser.setFiles(files.map(([name, mimeType, bytes]) => ({ name, mimeType, buffer: Buffer.from(bytes) })));
    };
    await attach(["big.bin", "", Buffer.alloc(7_000_001)]);
    await sees(page.getByRole("alert"), "A message can hold 7 MB of files");
    await attach(["dot.png", "image/png", dot], ["orders.csv", "text/csv", "7,lamp"], ["no.txt", "text/plain", "no"]);
    await button(page, "Remove no.txt").click();
    await page.getByText("Data and user").click();
    await page.getByLabel("Data, as JSON").fill("{");
    await page.getByLabel("User id").fill("ann");
    await page.getByLabel("Roles").fill("staff, gold");
    await page.getByLabel("Scope").fill("acme");
    await button(page, "Send").click();
    await sees(page.getByRole("alert"), "The data is not valid JSON");
    await expectUsable(page);
    await page.getByLabel("Data, as JSON").fill('{"page":7}');
    await button(page, "Send").click();

    const log = page.getByRole("log");
    const context = '{"data":{"page":7},"user":{"id":"ann","roles":["staff","gold"]},"scope":"acme"}';
    await sees(log, `${context} got image/png, text/csv`);
    await sees(log, "orders.csv");
    expect(await log.getByRole("img").evaluate((image) => image.decode().then(() => image.naturalWidth))).toBe(1);
    await say(page, "again");
    await sees(log, `${context} got again`);
    await page.getByRole("link", { name: "New chat" }).click();
    await say(page, "anew");
    await sees(log, "{} got anew");
  });

  it("says when the server hangs, keeps the message, and sends it only once", async () => {
    const shop = await shopServer();
    const page = await visit(shop.url, { expected: /net::ERR_/ });
    await page.clock.install();
    // The server gets the message, and its answer never comes.
    const swallowed = new Promise(
      (resolve) => void page.route("**/v1/runs", (route) => route.fetch().then(resolve), { times: 1 }),
    );
    await page.getByLabel("Message").fill("hello");
    await page.keyboard.press("Enter");
    await swallowed;
    await page.clock.fastForward(6000);
    await sees(page.getByRole("alert"), "The server is not responding");
    await page.clock.fastForward(15_000);
    await sees(page.getByRole("alert"), "The server did not reply");
    await page.reload();
    await button(page, "Send").click();
    await sees(page.getByRole("log"), "You said: hello");
    expect((await (await fetch(`${shop.url}/v1/runs`)).json()).items).toHaveLength(1);
  });

  it("follows a failed run that is resumed elsewhere, and forgets drafts on signing out", async () => {
    const key = "a".repeat(32);
    const shop = await shopServer({ keys: [{ name: "ops", key, can: ["admin"] }] });
    const { session, runId } = await shop.start("fail");
    const page = await visit(shop.url, { hash: `#/chat/${session}`, expected: /status of 401/ });
    await page.clock.install();
    await page.getByLabel("API key").fill(key);
    await page.keyboard.press("Enter");
    await sees(page.getByRole("alert"), "The model is out of order.");
    writeFileSync(join(shop.folder, "go"), "");
    await shop.api(`runs/${runId}/resume?wait=true`, {});
    await page.clock.fastForward(5000);
    await sees(page, "You said: fail");

    await page.getByLabel("Message").fill("private");
    await button(page, "Sign out").click();
    expect(await page.evaluate("JSON.stringify(sessionStorage)")).not.toContain("private");
  });

  it("filters the conversations by user", async () => {
    const shop = await shopServer();
    await shop.start("hello");
    await shop.start("fail", { user: { id: "ann" } });
    const page = await visit(shop.url, { hash: "#/chat" });
    const conversations = page.locator(".session-links > a");
    await page.getByLabel("User").fill("ann");
    await page.keyboard.press("Enter");
    await eventually(async () =>
      expect(await conversations.allTextContents()).toEqual([expect.stringMatching(/^fail.*ann/)]),
    );
    await expectUsable(page);
  });

  it("says when the server has gone, and finishes the reply when it is back", async () => {
    const shop = await shopServer();
    const page = await visit(shop.url, { expected: /net::ERR_/ });
    await say(page, "stream");
    await sees(page, /^The start,\s*$/);
    await shop.kill();
    await sees(page, "Rejoining…");
    await sees(page.getByRole("alert"), "The server cannot be reached");
    expect(await page.getByRole("alert").count()).toBe(1);
    await expectUsable(page);
    writeFileSync(join(shop.folder, "go"), "");
    await shop.restart();
    await sees(page, /^The start,\s+and the rest\.$/);
    expect(await page.getByText("The start,").count()).toBe(1);
    expect(await page.getByRole("alert").count()).toBe(0);
  });
});
