import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { eventually } from "../project.fixture.ts";
import { button, describeStudio, expectUsable, sees, shopServer, widths } from "../studio.fixture.ts";

/**
 * `shop` calls the tool that its input names, and `billing`, which it can hand over to, always fails. `slow` answers
 * once and then times out. While a file named past exists, it is two hours earlier.
 */
const config = `import { existsSync } from "node:fs";
import { agent, tool, z } from "belay-agent";
import { scriptedModel } from "belay-agent/testing";
const { now } = Date;
Date.now = () => now() - (existsSync("past") ? 7_200_000 : 0);
let calls = 0;
const slow = tool({ name: "slow", description: "Slow.", timeoutMs: 300, input: z.object({}), execute: () => (calls++ ? new Promise(() => {}) : "ok") });
const quick = tool({ name: "quick", description: "Quick.", effect: "read", input: z.object({}), execute: () => "ok" });
const pay = tool({ name: "pay", description: "Pays.", needsApproval: true, input: z.object({}), execute: () => "ok" });
const billing = agent({ name: "billing", model: scriptedModel(() => new Error("Out of order.")) });
const model = scriptedModel(({ messages }) => messages.at(-1).role === "tool" ? "Done." : { calls: [{ name: messages.at(-1).content[0].text }] });
export default { agents: [agent({ name: "shop", model, tools: [slow, quick, pay], handoffs: [billing] })] };
`;

const tile = (page, name) => page.locator(".tiles > div", { has: page.getByText(name, { exact: true }) }).locator("dd");
const column = (table, name) => table.locator(`td[data-name="${name}"]`).allTextContents();
const shows = (read, expected) => eventually(async () => expect(await read()).toEqual(expected));

describeStudio("the stats", (visit) => {
  it("charts cost, tokens, latency and failures", async () => {
    const shop = await shopServer();
    const page = await visit(shop.url, { hash: "#/stats" });
    await sees(page, "No runs in this period");
    await shop.start(`clerk ${JSON.stringify({ task: 'look {"at":"shelf"}' })}`, { session: "a/b ?c" });
    await shop.start("fail", { user: { id: "ann" } });
    await shop.start('refund {"cents":5}', { agent: "clerk" });

    await button(page, "Refresh").click();
    const readOut = (name) => page.getByRole("slider", { name }).getAttribute("aria-valuetext");
    expect(await readOut("Cost")).toContain("spent $0.10");
    expect(await readOut("Tokens")).toContain("in 5,000, out 500");
    expect(await readOut("Failures")).toContain("failed 1, other runs 2");
    expect(await readOut("Latency")).toMatch(/median \d/);
    await page.getByRole("slider", { name: "Latency" }).press("ArrowLeft");
    expect(await readOut("Latency")).toContain("median –");
    await expectUsable(page);
  });

  it.each(widths)("counts timeouts, pauses and handoffs, and filters and sorts, on a %s", async (_, screen) => {
    const shop = await shopServer({}, { "belay.config.mjs": config });
    for (const input of ["slow", "slow", "pay", "quick"]) await shop.start(input, { user: { id: "ann" } });
    for (const id of ["ann", "bob", "bob", "bob"]) await shop.start("transfer_to_billing", { user: { id } });
    const page = await visit(shop.url, { ...screen, hash: "#/stats" });
    const tiles = () =>
      Promise.all(["Runs", "Completed", "Paused", "Failed"].map((name) => tile(page, name).textContent()));
    await shows(tiles, ["8", "25%", "2", "4"]);

    const tools = page.getByRole("table", { name: "By tool" });
    expect(await column(tools, "Tool")).toEqual(["pay", "quick", "slow", "transfer_to_billing"]);
    expect(await column(tools, "Timed out")).toEqual(["0", "0", "1", "0"]);
    await button(tools, "Succeeded").click();
    await shows(() => column(tools, "Succeeded"), ["100%", "100%", "50%", "–"]);
    await button(tools, "Succeeded").press("Enter");
    await shows(() => column(tools, "Succeeded"), ["50%", "100%", "100%", "–"]);
    await page.reload();
    await shows(() => column(tools, "Tool"), ["slow", "quick", "transfer_to_billing", "pay"]);
    expect(await tools.locator("[aria-sort=ascending]").allTextContents()).toEqual(["Succeeded"]);
    await expectUsable(page);

    await page.getByLabel("User").fill("ann");
    await page.keyboard.press("Enter");
    await shows(tiles, ["5", "40%", "2", "1"]);
    await page.getByLabel("Agent", { exact: true }).selectOption("billing");
    await shows(tiles, ["1", "0%", "0", "1"]);
    await page.getByLabel("Agent", { exact: true }).selectOption("shop");
    await shows(tiles, ["5", "40%", "2", "1"]);
    await page.getByLabel("User").fill("nobody");
    await page.keyboard.press("Enter");
    await page.getByRole("link", { name: "clear the filters" }).click();
    await shows(tiles, ["8", "25%", "2", "4"]);
  });

  it("links the failures to a list of just those, in the period and with the filters", async () => {
    const shop = await shopServer({}, { "belay.config.mjs": config, past: "" });
    const fail = (id) => shop.start("transfer_to_billing", { user: { id } });
    await fail("ann");
    rmSync(join(shop.folder, "past"));
    const { runId } = await fail("ann");
    await fail("bob");
    const page = await visit(shop.url, { hash: "#/stats?agent=shop&user=ann" });
    await shows(() => tile(page, "Failed").textContent(), "2");
    await page.getByLabel("Period", { exact: true }).selectOption("1h");
    await tile(page, "Failed").getByRole("link", { name: "1" }).click();
    const links = page.getByRole("table", { name: "Runs" }).getByRole("link");
    await shows(() => links.evaluateAll((all) => all.map(({ hash }) => hash)), [`#/runs/${runId}`]);
  });

  it("counts every run at once from a sample of journals, and then reads more", async () => {
    const shop = await shopServer();
    for (const input of ["one", "two", "fail"]) await shop.start(input);
    const page = await visit(shop.url, { hash: "#/runs" });
    // Three runs stand for very many, since the server is asked for a first sample of one.
    let refine: () => void;
    const mayRefine = new Promise<void>((resolve) => {
      refine = resolve;
    });
    await page.route("**/v1/stats?*", async (route) => {
      const url = route.request().url();
      if (url.endsWith("sample=10000")) await mayRefine;
      await route.continue({ url: url.replace(/sample=300$/, "sample=1") });
    });
    await page.goto(`${shop.url}/#/stats`);
    await sees(page, "count all 3 runs. Latency and the tables are of a random sample of 1. Reading more…");
    const agents = page.getByRole("table", { name: "By agent" });
    expect([await tile(page, "Failed").textContent(), await column(agents, "Runs")]).toEqual(["1", ["1"]]);
    refine();
    await shows(() => column(agents, "Runs"), ["3"]);
    expect(await page.getByText("sample").count()).toBe(0);
  });
});
