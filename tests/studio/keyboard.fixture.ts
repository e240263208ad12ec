/**
 * Presses Tab until the focus has gone once round the page, or round its open dialog. Gives what a keyboard's user would
 * stumble on: a control that is never reached, one whose focus cannot be seen, and what only a pointer can press.
 */
export async function keyboardFaults(page) {
  const walk = await page.evaluateHandle(() => {
    const root = document.querySelector("dialog:modal") ?? document.body;
    const shown = [...root.querySelectorAll("*")].filter((one) => one.checkVisibility({ visibilityProperty: true }));
    const named = (one) =>
      `${one.tagName} "${(one.ariaLabel ?? one.labels?.[0]?.textContent ?? one.textContent).slice(0, 40)}"`;
    // The arrow keys move within a group of radio buttons, which is one stop.
    const stops = shown.filter((one) => one.tabIndex >= 0 && !one.disabled && one.type !== "radio");
    const unreached = new Set(stops);
    const faults = shown
      .filter((one) => getComputedStyle(one).cursor === "pointer")
      .filter((one) => !one.closest("a[href], button, summary, label, input, select, [tabindex]:not(main)"))
      .map((one) => `Only a pointer can press ${named(one)}`);

    const hasRing = (one) =>
      one && (getComputedStyle(one).outlineStyle !== "none" || getComputedStyle(one).boxShadow !== "none");
    const isInView = (one) =>
      [...one.getClientRects()].some(({ left, right, top, bottom }) => {
        const x = (Math.max(left, 0) + Math.min(right, innerWidth)) / 2;
        const y = (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2;
        return one.contains(document.elementFromPoint(x, y));
      });
    addEventListener("keyup", () => {
      const focused = document.activeElement;
      if (!unreached.delete(focused)) return;
      if (!hasRing(focused) && !hasRing(focused.parentElement))
        faults.push(`No ring shows the focus on ${named(focused)}`);
      // A control that is held against an accidental press is in view, but no point finds it.
      if (!isInView(focused) && !focused.closest("[data-held]"))
        faults.push(`Something hides the focused ${named(focused)}`);
    });
    const missed = () => [...unreached].filter((one) => one.isConnected);
    return {
      // A box that scrolls is a stop too, and so is each part of a date.
      mostPresses: 2 * stops.length + 8 * root.querySelectorAll("input").length + 3,
      isDone: () => missed().length === 0,
      faults: () => [...faults, ...missed().map((one) => `Tab never reaches ${named(one)}`)],
    };
  });
  for (let left = await walk.evaluate(({ mostPresses }) => mostPresses); left > 0; left--) {
    await page.keyboard.press("Tab");
    if (await walk.evaluate(({ isDone }) => isDone())) break;
  }
  return walk.evaluate(({ faults }) => faults());
}
