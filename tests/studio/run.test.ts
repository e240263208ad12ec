import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { eventually } from "../project.fixture.ts";
import { button, describeStudio, expectUsable, open, sees, shopServer } from "../studio.fixture.ts";

describeStudio("a run's page", (visit) => {
  it("explains, forks, resumes and cancels a run", async () => {
    const shop = await shopServer();
    const { runId } = await shop.start(`clerk ${JSON.stringify({ task: 'look {"at":"shelf"}' })}`, { session: "a/b ?c" });
    await shop.start("fail", { user: { id: "ann" } });
    const paused = await shop.start('refund {"cents":5}', { agent: "clerk" });
    const page = await visit(shop.url, { hash: `#/runs/${runId}` });
    const titles = page.getByRole("table", { name: "Runs" }).getByRole("link");
    const details = page.getByRole("region", { name: "Details" });
    const rows = page.getByRole("treeitem");
    await rows.first().focus();
    expect(await rows.locator(".span-name").allInnerTexts()).toEqual(
      "shop|Step 1|scripted/model|clerk|clerk|Step 1|scripted/model|look|Step 2|scripted/model|Step 2|scripted/model".split(
        "|",
      ),
    );
    await page.keyboard.press("ArrowDown");
    await sees(details, "Be kind.");
    await page.keyboard.press("ArrowLeft");
    await eventually(async () => expect(await rows.count()).toBe(4));
    await page.keyboard.press("ArrowRight");
    await rows.nth(8).click();
    await sees(details, "Be exact.");
    await details.getByText("All of it as JSON").click();
    const tree = await (await fetch(`${shop.url}/v1/runs/${runId}/tree`)).json();
    const child = tree.nodes.find(({ step }) => step === 1).nodes[1].nodes[0].runId;
    expect(JSON.parse(await details.locator("pre").textContent())).toEqual(
      await (await fetch(`${shop.url}/v1/runs/${runId}/steps/2/request?child=${child}`)).json(),
    );
    await expectUsable(page);

    await button(details, "Fork here…").click();
    await page.getByLabel("A message after the kept steps").fill("Once more");
    await expectUsable(page);
    await button(page, "Start the fork").click();
    await sees(page, "forked at step 2");
    await sees(details, "You said: Once more");

    await open(page, "Runs");
    await titles.getByText("fail", { exact: true }).click();
    await sees(page.getByRole("alert"), "The model is out of order.");
    writeFileSync(join(shop.folder, "go"), "");
    await button(page, "Resume").click();
    await sees(details, "You said: fail");

    await page.goto(`${shop.url}/#/runs/${paused.runId}`);
    await page.getByRole("article", { name: "Approval needed: refund" }).waitFor();
    await button(page, "Cancel run").click();
    await sees(details, "cancelled");
    expect(await page.getByRole("article").count()).toBe(0);
  });
});
