import { expect, it } from "vitest";
import { eventually } from "../project.fixture.ts";
import { button, describeStudio, expectUsable, sees, shopServer, widths } from "../studio.fixture.ts";

describeStudio("the list of runs", (visit) => {
  it("lists runs, and filters them", async () => {
    const shop = await shopServer();
    const page = await visit(shop.url, { hash: "#/runs" });
    await sees(page, "No runs yet");
    await shop.start(`clerk ${JSON.stringify({ task: 'look {"at":"shelf"}' })}`, { session: "a/b ?c" });
    await shop.start("fail", { user: { id: "ann" } });
    await shop.start('refund {"cents":5}', { agent: "clerk" });

    await page.reload();
    const titles = page.getByRole("table", { name: "Runs" }).getByRole("link");
    const lists = (...starts) =>
      eventually(async () =>
        expect((await titles.allTextContents()).map((text) => text.split(" ")[0])).toEqual(starts),
      );
    await lists("refund", "fail", "clerk");
    await expectUsable(page);
    await page.getByLabel("Status").selectOption("failed");
    await lists("fail");
    await page.getByLabel("Agent").selectOption("clerk");
    await page.getByRole("link", { name: "Clear the filters" }).click();
    await lists("refund", "fail", "clerk");
    await page.getByLabel("User").fill("ann");
    await page.keyboard.press("Enter");
    await lists("fail");
    await page.getByLabel("User").fill("");
    await page.keyboard.press("Enter");
    await lists("refund", "fail", "clerk");
    await page.getByLabel("Session").fill("a/b ?c");
    await page.keyboard.press("Enter");
    await lists("clerk");
    await titles.click();
    await page.getByRole("treeitem").first().waitFor();
  });

  it.each(widths)("searches by text and date, and keeps the place on Back, on a %s", async (_, screen) => {
    const shop = await shopServer();
    const startMany = (count, word) =>
      Promise.all(Array.from({ length: count }, (_, at) => shop.start(`${word} ${at}`)));
    await shop.start(`${"Dear shop, ".repeat(10)} I live in Zürich`);
    await startMany(60, "parcel");
    const page = await visit(shop.url, { ...screen, hash: "#/runs", timezoneId: "Asia/Tokyo" });
    const titles = page.getByRole("table", { name: "Runs" }).getByRole("link");
    const lists = (count) => eventually(async () => expect(await titles.count()).toBe(count));
    await page.getByLabel("Search").pressSequentially("in ZURICH");
    await lists(1);
    await page.getByLabel("To", { exact: true }).fill("2020-01-31");
    await sees(page, "No run matches these filters");
    expect(decodeURIComponent(page.url())).toContain("text=in+ZURICH&until=2020-01-31T15:00:00.000Z");
    await expectUsable(page);
    await page.getByRole("link", { name: "Clear the filters" }).click();
    await lists(50);
    expect(await page.getByLabel("Search").inputValue()).toBe("");

    await page.getByLabel("Search").fill("parcel");
    await page.waitForURL(/text=parcel/);
    await button(page, "Show more").click();
    await lists(60);
    const chosen = page.getByRole("link", { name: await titles.nth(55).textContent(), exact: true });
    await chosen.evaluate((link) => link.scrollIntoView({ block: "center" }));
    const { y } = await chosen.boundingBox();
    await chosen.click();
    await page.getByRole("treeitem").first().waitFor();
    // These push the run beyond the two pages that were shown.
    await startMany(46, "newer parcel");
    await page.goBack();
    await eventually(async () => expect(await chosen.evaluate((link) => link === document.activeElement)).toBe(true));
    expect(Math.abs((await chosen.boundingBox()).y - y)).toBeLessThan(2);
    expect(await page.getByLabel("Search").inputValue()).toBe("parcel");
  });

  it("loses no key to a filter's address, and lets Back leave a box that was typed in", async () => {
    const shop = await shopServer();
    const page = await visit(shop.url, { hash: "#/stats" });
    await page.getByRole("link", { name: "Runs", exact: true }).click();
    for (const label of ["User", "Search"]) {
      // Each key comes just after the address has caught up with the one before.
      await page.getByLabel(label).evaluate(async (box) => {
        for (const key of "parcel") {
          box.value += key;
          box.dispatchEvent(new Event("input"));
          await new Promise((resolve) => addEventListener("hashchange", () => setTimeout(resolve), { once: true }));
        }
      });
    }
    expect(page.url()).toContain("user=parcel&text=parcel");
    await page.getByLabel("Search").pressSequentially("s");
    await page.goBack();
    await page.getByRole("heading", { name: "Stats" }).waitFor();
    expect(page.url()).toMatch(/#\/stats$/);
  });

  it("erases the user whom the runs are filtered by, once their id is typed", async () => {
    const shop = await shopServer();
    for (const id of ["ann", "bob"]) await shop.start(`I am ${id}`, { scope: "acme", user: { id } });
    const page = await visit(shop.url, { hash: "#/runs?scope=acme&user=ann" });
    await button(page, "Erase this user…").click();
    await button(page, "Erase").click();
    await sees(page.getByRole("alert"), "nothing was erased");
    await expectUsable(page);
    await page.getByLabel("Type the user's id").fill("ann");
    await button(page, "Erase").click();
    await sees(page, "Erased. Sessions: 1, runs: 1, memories: 0.");
    await page.getByRole("link", { name: "Clear the filters" }).click();
    await sees(page, "I am bob");
    expect(await page.getByText("I am ann").count()).toBe(0);
  });
});
