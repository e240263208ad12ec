import { expect, it } from "vitest";
import { eventually } from "../project.fixture.ts";
import { button, describeStudio, expectUsable, sees, shopServer } from "../studio.fixture.ts";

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
