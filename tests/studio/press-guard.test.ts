import { expect, it } from "vitest";
import { button, describeStudio, sees, shopServer, widths } from "../studio.fixture.ts";

/** Stops the page's clock, so that a hold lasts until the test moves it on. */
async function stopClock(page) {
  await page.clock.install();
  await page.reload();
  await page.getByRole("main").waitFor();
  await page.clock.pauseAt(Date.now() + 60_000);
}

/**
 * Puts two buttons of the test's own on the page, one above the other, which note their presses. `change` is run in the
 * page with them, and `press` is a finger or the mouse where the first one began.
 */
async function withButtons(visit, screen) {
  const page = await visit((await shopServer()).url, { ...screen, hash: "#/nowhere" });
  await stopClock(page);
  await page.evaluate(() => {
    const holder = document.body.appendChild(document.createElement("div"));
    holder.style.cssText = "position: fixed; top: 200px; left: 100px; display: grid; gap: 100px; z-index: 9";
    window.presses = [];
    for (const name of ["first", "second"]) {
      window[name] = Object.assign(holder.appendChild(document.createElement("button")), { textContent: name });
      window[name].onclick = () => presses.push(window[name].textContent);
    }
  });
  await page.clock.runFor(2000);
  const press = () => (screen.hasTouch ? page.touchscreen.tap(120, 215) : page.mouse.click(120, 215));
  const change = async (code, thenMs) => {
    await page.evaluate(code);
    await page.clock.runFor(thenMs);
  };
  return { page, press, change, presses: () => page.evaluate("presses") };
}

describeStudio("a press that was meant for something else", (visit) => {
  it.each(widths)("misses a button that has moved or changed its meaning, on a %s", async (_, screen) => {
    const { page, press, change, presses } = await withButtons(visit, screen);
    // Nothing has been pressed yet, so only the place that the first button has left can tell.
    for (const code of ["first.remove()", "second.textContent = 'other'", "second.dataset.subject = 'x'"]) {
      await change(code, 700);
      await press();
      expect(await presses(), code).toEqual([]);
      await page.clock.runFor(400);
    }
    // A tap that follows at once counts as the second of a double tap.
    await page.mouse.click(120, 215);
    expect(await presses()).toEqual(["other"]);
  });

  it("misses by keyboard too, when the key repeats or the button has changed", async () => {
    const { page, change, presses } = await withButtons(visit, {});
    await change("first.focus()", 0);
    for (const _ of [1, 2, 3]) await page.keyboard.down("Enter");
    await page.keyboard.up("Enter");
    await change("first.textContent = 'other'", 700);
    for (const key of ["Enter", "Space"]) await page.keyboard.press(key);
    expect(await presses()).toEqual(["first"]);
    await page.clock.runFor(400);
    await page.keyboard.press("Space");
    expect(await presses()).toEqual(["first", "other"]);
  });

  it("does not confirm the dialog that the first press opened", async () => {
    const shop = await shopServer();
    const { session } = await shop.start("hello");
    const page = await visit(shop.url, { hash: `#/chat/${session}` });
    await page.clock.install();
    await page.reload();
    await button(page, "Rewind…").focus();
    await page.clock.pauseAt(Date.now() + 60_000);
    await page.evaluate("window.submits = 0; addEventListener('submit', () => submits++, true)");
    await page.keyboard.press("Enter");
    await button(page, "Rewind to before this").focus();
    await page.keyboard.press("Enter");
    expect(await page.evaluate("submits")).toBe(0);
    await page.clock.resume();
    await page.clock.runFor(1100);
    await page.keyboard.press("Enter");
    await sees(page, "1 rewound run");
  });
});
