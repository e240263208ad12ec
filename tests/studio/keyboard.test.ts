import { expect, it } from "vitest";
import { button, describeStudio, sees, shopServer, violations, widths } from "../studio.fixture.ts";
import { keyboardFaults } from "./keyboard.fixture.ts";
import { workServer } from "./run.fixture.ts";

/** A shop with something to show on every page. */
async function busyShop() {
  const shop = await shopServer();
  const owner = { scope: "acme", user: { id: "ann" } };
  const done = await shop.start(`clerk ${JSON.stringify({ task: 'look {"at":"shelf"}' })}`, owner);
  const failed = await shop.start("fail");
  const denied = await shop.start('refund {"cents":1}');
  await shop.api(`interrupts/${denied.interrupts[0].id}/answer`, { type: "deny" });
  const paused = await shop.start('refund {"cents":5}');
  await shop.start("ship {}");
  await shop.start('ask_person {"question":"How many?","schema":{"type":"integer"}}');
  const fork = await shop.api(`runs/${done.runId}/fork`, { at: 1, input: "Hello" });
  return { ...shop, done, failed, paused, fork };
}

/** Opens this address, and waits until it shows the text and has nothing more to load. */
async function show(page, hash, text) {
  await page.evaluate((to) => location.assign(to), hash);
  await sees(page.getByRole("main"), text);
  await page.locator(".loading").first().waitFor({ state: "detached" });
}

const faultsOf = async (page) => [...(await violations(page)), ...(await keyboardFaults(page))];

describeStudio("keyboard use and axe", (visit) => {
  it.each(widths)("find no fault on any page, on a %s", async (_, screen) => {
    const { url, done, failed, paused, fork } = await busyShop();
    const page = await visit(url, { ...screen, hash: "#/nowhere" });
    const pages = {
      "#/nowhere": "no such page",
      "#/chat": "Talk to shop",
      [`#/chat/${paused.session}`]: "Approval needed",
      "#/inbox": "How many?",
      "#/inbox/answers": "refund",
      "#/runs": "The model is out of order.",
      [`#/runs/${done.runId}`]: "Step 2",
      [`#/runs/${failed.runId}`]: "The model is out of order.",
      [`#/runs/${fork.runId}`]: "You said: Hello",
      "#/stats": "By tool",
    };
    const faults = [];
    for (const [hash, text] of Object.entries(pages)) {
      await show(page, hash, text);
      await page.locator("summary").evaluateAll((all) => all.map((summary) => summary.click()));
      faults.push(...(await faultsOf(page)).map((fault) => `${hash}: ${fault}`));
    }
    expect(faults).toEqual([]);
  });

  it.each(widths)("find none in any dialog, and Escape gives the focus back, on a %s", async (_, screen) => {
    const { url, done } = await busyShop();
    const page = await visit(url, { ...screen, hash: "#/nowhere" });
    const openers = [
      [`#/chat/${done.session}`, "Rewind…"],
      ["#/runs?scope=acme&user=ann", "Erase this user…"],
      [`#/runs/${done.runId}`, "Fork…"],
      ["#/inbox", "Edit…"],
      ["#/inbox", "Deny…"],
      ["#/inbox", "It happened…"],
      ["#/inbox", "It did not happen…"],
    ];
    const faults = [];
    for (const [hash, name] of openers) {
      await show(page, hash, name);
      const opener = button(page, name);
      await opener.click({ trial: true });
      await opener.press("Enter");
      const form = page.locator(":is(dialog, form):focus-within").first();
      await form.waitFor();
      const firstFocused = await page.evaluateHandle("document.activeElement");
      faults.push(...(await faultsOf(page)).map((fault) => `${name} ${fault}`));
      await firstFocused.press("Escape");
      await opener.and(page.locator(":focus")).waitFor();
    }
    expect(faults).toEqual([]);
  });

  it.each(widths)("find none in the forms that sign in and raise a limit, on a %s", async (_, screen) => {
    const [locked, work] = await Promise.all([
      shopServer({ keys: [{ name: "ops", key: "a".repeat(32), can: ["admin"] }] }),
      workServer(),
    ]);
    for (const [url, hash, field] of [
      [locked.url, "", "API key"],
      [work.url, await work.finish("look", "brief"), "New limit on steps"],
    ]) {
      const page = await visit(url, { ...screen, hash, expected: /status of 401/ });
      await page.getByLabel(field).waitFor();
      expect(await faultsOf(page)).toEqual([]);
    }
  });

  it("notice a control that a keyboard cannot use", async () => {
    const page = await visit((await shopServer()).url, { hash: "#/nowhere" });
    await sees(page, "no such page");
    await page.getByRole("main").evaluate((main) => {
      const add = (tag, textContent, style) =>
        Object.assign(main.appendChild(Object.assign(document.createElement(tag), { textContent })).style, style);
      add("div", "a", { cursor: "pointer" });
      add("button", "b", { outline: "none" });
      add("button", "c", { position: "fixed", left: "-200px" });
      add("button", "d", {});
      main.lastChild.addEventListener("focus", () => document.querySelector("nav a").focus());
    });
    expect(await keyboardFaults(page)).toEqual([
      'Only a pointer can press DIV "a"',
      'No ring shows the focus on BUTTON "b"',
      'Something hides the focused BUTTON "c"',
      'Tab never reaches BUTTON "d"',
    ]);
  });
});
