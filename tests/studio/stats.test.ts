import { expect, it } from "vitest";
import { eventually } from "../project.fixture.ts";
import { button, describeStudio, expectUsable, sees, shopServer, widths } from "../studio.fixture.ts";

/**
 * `shop` calls the tool that its input names, and `billing`, which it can hand over to, always fails. `slow` answers
 * once and then times out.
 */
const config = `import { agent, tool, z } from "belay-agent";
import { scriptedModel } from "belay-agent/testing";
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
});
