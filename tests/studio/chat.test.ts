import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { eventually } from "../project.fixture.ts";
import { button, describeStudio, expectUsable, say, sees, shopServer } from "../studio.fixture.ts";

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
    await say(page, "stream");
    await sees(log, /^The start,\s*$/);
    await page.reload();
    await sees(log, /^The start,\s*$/);
    writeFileSync(join(shop.folder, "go"), "");
    await sees(log, /^The start,\s+and the rest\.$/);

    const markup = `<img src=x.png onerror=alert(1)><b>bold</b> ![a](y.png) ${"w".repeat(200)}`;
    await say(page, markup);
    await sees(log, `You said: ${markup}`);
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

    await button(log, "Rewind…").last().click();
    await expectUsable(page);
    await button(page, "Rewind to before this").click();
    await sees(log, "1 rewound run");
    expect(await log.getByText("Refunded 900").count()).toBe(0);
    await say(page, `clerk ${JSON.stringify({ task })}`);
    await sees(log, /Result: Result: This call did not run again/);
    expect(shop.read("ledger.txt")).toBe("900 ");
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
