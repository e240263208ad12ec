import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { eventually } from "../project.fixture.ts";
import { button, describeStudio, expectUsable, open, sees, shopServer, widths } from "../studio.fixture.ts";
import { workServer } from "./run.fixture.ts";

describeStudio("a run's page", (visit) => {
  it("explains, forks, resumes and cancels a run", async () => {
    const shop = await shopServer();
    const { runId } = await shop.start(`clerk ${JSON.stringify({ task: 'look {"at":"shelf"}' })}`, {
      session: "a/b ?c",
    });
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
    await sees(page.getByRole("article"), "Closed, because its run stopped");
    expect(await button(page, "Approve").count()).toBe(0);
  });

  it.each(widths)("keeps the step in the address, raises a limit, and compares a fork on a %s", async (_, screen) => {
    const work = await workServer();
    const hash = await work.finish("look", "brief");
    const page = await visit(work.url, { ...screen, hash, expected: /net::ERR_|status of 400/ });
    const details = page.getByRole("region", { name: "Details" });
    const limit = page.getByLabel("New limit on steps");
    expect(await limit.inputValue()).toBe("2");
    await limit.fill("1");
    await button(page, "Resume with this limit").click();
    await sees(page, "Give a higher limit.");
    await expectUsable(page);
    await limit.fill("5");
    await limit.press("Enter");
    await sees(details, "I am small. Be brief.");

    await page.getByRole("treeitem").filter({ hasText: "Step 2" }).click();
    await page.waitForURL(`**/${hash}?step=2`);
    await page.reload();
    await button(details, "Fork here…").click();
    expect(await page.getByLabel("From step").inputValue()).toBe("2");
    await page.getByLabel("Another model").fill("large");
    await button(page, "Start the fork").click();
    await sees(page.getByRole("alert"), "does not name a model");
    await page.getByLabel("Another model").fill("test/large");
    await button(page, "Start from the one that it had").click();
    await eventually(async () => expect(await page.getByLabel("Another prompt").inputValue()).toBe("Be brief."));
    await page.getByLabel("Another prompt").fill("Be <b>curt</b>.");
    await expectUsable(page);
    // The fork is made, and the response is lost.
    await page.route("**/fork", (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await button(page, "Start the fork").click();
    await sees(page.getByRole("dialog"), "did not reply");
    await button(page, "Start the fork").click();

    await button(page, "Compare").click();
    const comparison = page.getByRole("region", { name: "The fork beside its source" });
    await sees(comparison, "They first differ at step 2.");
    expect(await comparison.locator("mark").allTextContents()).toEqual(["small. Be brief.", "large. Be <b>curt</b>."]);
    expect(await comparison.getByText("(changed)").allTextContents()).toEqual(["Model (changed)", "Prompt (changed)"]);
    expect((await work.read("#/runs")).items).toHaveLength(2);
    await sees(page, "The price of test/large is not known.");
    await expectUsable(page);
    await page.getByRole("link", { name: "forked at step 2" }).click();
    await page.waitForURL(`**/${hash}?step=2`);
  });

  it.each(widths)("says what a cancellation waits for, and what became of the work, on a %s", async (_, screen) => {
    const work = await workServer();
    const page = await visit(work.url, { ...screen, hash: await work.begin("pay") });
    const remarks = () => page.locator(".remark").allTextContents();
    await sees(page, "$0.0200 so far");
    await button(page, "Cancel run").click();
    await sees(page, "A write that has started is let finish first: pay.");
    await page.reload();
    await button(page, "Cancelling…").waitFor();
    await expectUsable(page);
    work.release();
    await sees(page, "These took effect: pay.");
    expect(await remarks()).toEqual(["cancelled"]);

    await page.goto(`${work.url}/${await work.begin("think")}`);
    await sees(page.getByRole("tree"), "test/small");
    await sees(page, "pending");
    await button(page, "Cancel run").click();
    await sees(page, "was cancelled before its usage was reported");
    expect(await remarks()).toEqual(["cancelled", "cancelled"]);

    await page.goto(`${work.url}/${await work.finish("ship")}`);
    await button(page, "Cancel run").click();
    await sees(page, "These may have taken effect: ship.");
    expect(await remarks()).toContain("outcome unknown");
    await expectUsable(page);
  });

  it.each(widths)("resumes, and does nothing else, at a slow double click on a %s", async (_, screen) => {
    const work = await workServer();
    const page = await visit(work.url, { ...screen, hash: await work.finish("flaky") });
    const commands = [];
    page.on("request", (sent) => sent.method() === "POST" && commands.push(sent.url().split("/").at(-1)));
    await button(page, "Resume").hover();
    await page.mouse.down();
    await page.mouse.up();
    await button(page, "Cancel run").waitFor();
    // Wherever the layout has put Cancel, the second click is aimed at it.
    await button(page, "Cancel run").dispatchEvent("click", { detail: 2 });
    await sees(page.getByRole("tree"), "running");
    expect(commands).toEqual(["resume"]);
  });
});
