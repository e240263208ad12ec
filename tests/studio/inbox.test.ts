import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { eventually } from "../project.fixture.ts";
import { button, describeStudio, expectUsable, sees, shopServer } from "../studio.fixture.ts";

describeStudio("the inbox", (visit) => {
  it("answers every kind of interrupt from the inbox", async () => {
    const shop = await shopServer();
    const inputs = [
      'refund {"cents":1}',
      'refund {"cents":2}',
      "ship {}",
      'ask_person {"question":"How <b>many</b>?","schema":{"type":"integer"}}',
      'refund {"cents":3}',
    ];
    const runs = [];
    for (const input of inputs) runs.push(await shop.start(input));
    const outputOf = async ({ runId }) => (await (await fetch(`${shop.url}/v1/runs/${runId}`)).json()).output;
    const page = await visit(shop.url, { hash: "#/inbox", expected: /status of (400|409|422)/ });
    const cardOf = (text) => page.getByRole("article").filter({ hasText: text });
    await sees(page, "5 waiting");

    const edited = cardOf('"cents": 1').first();
    await sees(edited, "The call to refund needs approval.");
    await button(edited, "Edit…").click();
    await button(edited, "Use JSON").click();
    for (const [text, problem] of [
      ["{", "must be a JSON object"],
      ['{"cents":"many"}', "is still open"],
    ]) {
      await edited.getByRole("textbox").fill(text);
      await button(edited, "Approve the edit").click();
      await sees(edited.getByRole("alert"), problem);
      const [call, error] = [
        await edited.locator("pre").first().boundingBox(),
        await edited.getByRole("alert").boundingBox(),
      ];
      expect(call.y + call.height).toBeLessThan(error.y);
    }
    await expectUsable(page);
    await edited.getByRole("textbox").fill('{"cents":50}');
    await button(edited, "Approve the edit").click();
    await sees(edited, "Refunded 50");

    // By keyboard alone.
    await button(cardOf('"cents": 2'), "Approve").focus();
    for (const key of ["Tab", "Tab", "Enter", "Escape", "Enter"]) await page.keyboard.press(key);
    await page.keyboard.type("Too late");
    for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
    await sees(cardOf('"cents": 2'), "Denied by local");
    expect(await page.evaluate("document.activeElement.ariaLabel")).toBe("Approval: refund");

    await button(page, "It happened…").click();
    await page.getByLabel("Its result").fill("Parcel 7");
    await button(page, "Confirm that it happened").click();
    await sees(cardOf("Parcel 7"), "Marked as happened by local");
    await cardOf("How <b>many</b>?").getByRole("spinbutton").fill("4");
    await button(page, "Reply").click();
    await sees(cardOf("The agent asks"), "Answered by local");

    // Someone else answers while this answer is on its way.
    await page.route("**/answer", async (route) => {
      await shop.api(`interrupts/${runs[4].interrupts[0].id}/answer`, { type: "deny" });
      await route.continue();
    });
    await button(page, "Approve").click();
    await sees(page.getByRole("alert"), "Your answer was not used.");
    await sees(page, "Nothing is waiting for you");
    await button(page, "Clear answered").click();
    await cardOf("").first().waitFor({ state: "detached" });

    await eventually(async () =>
      expect(await Promise.all(runs.slice(0, 4).map(outputOf))).toEqual([
        expect.stringContaining("Refunded 50"),
        expect.stringContaining("The reason: Too late"),
        "Result: Parcel 7",
        "Result: 4",
      ]),
    );
    expect(shop.read("ledger.txt")).toBe("50 ");
  });

  it("runs a write again, once, only after a person confirms that it did not happen", async () => {
    const shop = await shopServer();
    const { runId } = await shop.start("send {}");
    const runNow = async () => (await fetch(`${shop.url}/v1/runs/${runId}`)).json();
    writeFileSync(join(shop.folder, "go"), "");
    const page = await visit(shop.url, { hash: "#/inbox" });
    const card = page.getByRole("article").filter({ hasText: "Did this happen?" });

    await button(card, "It did not happen…").click();
    await sees(card, "it may then happen twice");
    await expectUsable(page);
    // The form opens on Back, so a second Enter confirms nothing.
    await page.keyboard.press("Enter");
    await button(card, "It did not happen…").waitFor();
    expect([(await runNow()).status, shop.read("ledger.txt")]).toEqual(["paused", ""]);

    await button(card, "It did not happen…").click();
    await button(card, "Confirm that it did not").dblclick();
    await sees(page, "Nothing is waiting for you");
    await eventually(async () => expect(await runNow()).toMatchObject({ status: "done", output: "Result: Sent" }));
    expect(shop.read("ledger.txt")).toBe("sent ");
  });
});
