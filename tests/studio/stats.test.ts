import { expect, it } from "vitest";
import { button, describeStudio, expectUsable, sees, shopServer } from "../studio.fixture.ts";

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
});
