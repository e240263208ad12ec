// A person aims at what they saw a moment ago. If the page changes in that moment, their press lands on something that
// they have not read. This file watches the whole page for such changes, so that no component has to.

/** How long a control ignores presses after it has taken another's place. */
const holdMs = 1000;
/** How far a second tap may stray from the first, in pixels. */
const reach = 24;

const controls = "button, a[href], summary, input[type=checkbox], input[type=radio]";

/** Where a control is on the screen and what it does, and since when it has been there to do that. */
type Sighting = { control: Element; box: DOMRect; meaning: string; since: number };

let sightings = new Map<Element, Sighting>();
/** The places that controls have left within the last `holdMs`. */
let vacated: (Sighting & { leftAt: number })[] = [];
/** Around the mouse, or where a finger last touched. */
let pointer: DOMRect | undefined;
/** Whether the page has changed since `sightings` was made. */
let isStale = false;
const releases = new WeakMap<Element, ReturnType<typeof setTimeout>>();
const redefinedAt = new WeakMap<Element, number>();

/**
 * Keeps a press from reaching a control that it was not meant for. Call it once.
 *
 * A control that appears, moves or changes its meaning is held for a second if it is then under the pointer. So is a
 * button that is then where another control has just been. A held control has `data-held`, by which the style sheet
 * dims it and lets no pointer reach it.
 *
 * A control's meaning is its label, or a link's address. Where the same element with the same label can come to act on
 * something else, name that thing in `data-subject`, on the control or around it.
 */
export function guardPresses(): void {
  const changes = { subtree: true, childList: true, attributes: true, characterData: true };
  new MutationObserver(() => {
    // The survey waits for the end of the frame, by which time the page has also scrolled itself.
    if (!isStale) requestAnimationFrame(() => setTimeout(survey));
    isStale = true;
  }).observe(document.body, changes);

  // A person who scrolls or resizes the page expects it to move.
  const follow = (): void => {
    if (!isStale) sightings = sightControls();
  };
  addEventListener("scroll", follow, true);
  addEventListener("resize", follow);
  guardClicks();
  guardKeys();
}

function guardClicks(): void {
  const track = ({ clientX, clientY }: PointerEvent): void => {
    survey();
    pointer = new DOMRect(clientX - reach, clientY - reach, 2 * reach, 2 * reach);
  };
  addEventListener("pointermove", track, true);
  addEventListener("pointerdown", track, true);

  let first: { control: Element; meaning: string } | undefined;
  const onClick = (event: MouseEvent): void => {
    // `detail` counts the clicks of a double click, and is 0 for a key press.
    if (event.detail === 0) return;
    survey();
    const control = (event.target as Element).closest(controls);
    if (event.detail === 1) first = control ? { control, meaning: meaningOf(control) } : undefined;
    if (!control) return;
    const isSameAsFirst = first?.control === control && first.meaning === meaningOf(control);
    if (control.hasAttribute("data-held") || !isSameAsFirst) drop(event);
  };
  addEventListener("click", onClick, true);
}

/** Drops Enter or Space when it repeats, when its control is new since the last such press, or has a new meaning. */
function guardKeys(): void {
  let pressedAt = Number.NEGATIVE_INFINITY;
  const onKeyDown = (event: KeyboardEvent): void => {
    survey();
    const control = pressedBy(event);
    if (!control) {
      // Any other key shows that the person has moved on.
      pressedAt = Number.NEGATIVE_INFINITY;
      return;
    }
    const now = performance.now();
    const isSecondPress = now - pressedAt < holdMs && (sightings.get(control)?.since ?? now) >= pressedAt;
    const isRedefined = now - (redefinedAt.get(control) ?? Number.NEGATIVE_INFINITY) < holdMs;
    if (event.repeat || isSecondPress || isRedefined) drop(event);
    else pressedAt = now;
  };
  addEventListener("keydown", onKeyDown, true);
  addEventListener("input", () => (pressedAt = Number.NEGATIVE_INFINITY), true);
}

/** The control that a key would press. Enter in a field presses its form's submit button. */
function pressedBy({ key, target }: KeyboardEvent): Element | null | undefined {
  if (!(target instanceof Element) || (key !== "Enter" && key !== " ")) return undefined;
  if (target.matches(controls)) return target;
  const submits = key === "Enter" && target.matches("input, select");
  return submits ? target.closest("form")?.querySelector("[type=submit]") : undefined;
}

function drop(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

/** Compares the page with how it last was, and holds each control that a press could now hit by accident. */
function survey(): void {
  if (!isStale) return;
  isStale = false;
  const now = performance.now();
  const before = sightings;
  sightings = sightControls();
  vacated = vacated.filter(({ leftAt }) => now - leftAt < holdMs);
  for (const was of before.values()) {
    if (!isUnchanged(was, sightings.get(was.control))) vacated.push({ ...was, leftAt: now });
  }
  for (const seen of sightings.values()) {
    const was = before.get(seen.control);
    if (isUnchanged(seen, was)) continue;
    if (was && was.meaning !== seen.meaning) redefinedAt.set(seen.control, now);
    if (hasComeUnderPointer(seen, was) || hasTakenAPlace(seen)) hold(seen.control);
  }
}

function hasComeUnderPointer({ box, meaning }: Sighting, was: Sighting | undefined): boolean {
  if (!pointer || !overlap(box, pointer)) return false;
  return was?.meaning !== meaning || !overlap(was.box, pointer);
}

/** Only buttons are held for this. They act, whereas a link that was followed by mistake is undone with Back. */
function hasTakenAPlace({ control, box, meaning }: Sighting): boolean {
  if (!control.matches("button")) return false;
  return vacated.some((left) => (left.control !== control || left.meaning !== meaning) && overlap(left.box, box));
}

function hold(control: Element): void {
  clearTimeout(releases.get(control));
  control.setAttribute("data-held", "");
  releases.set(
    control,
    setTimeout(() => control.removeAttribute("data-held"), holdMs),
  );
}

/** The controls that are on the screen. While a modal dialog is open, only its own can be pressed. */
function sightControls(): Map<Element, Sighting> {
  const screen = new DOMRect(0, 0, innerWidth, innerHeight);
  const found = new Map<Element, Sighting>();
  for (const control of (document.querySelector(":modal") ?? document).querySelectorAll(controls)) {
    // Measuring a control that the browser has not laid out would make it do so.
    if (!control.checkVisibility({ contentVisibilityAuto: true })) continue;
    const box = control.getBoundingClientRect();
    if (!overlap(box, screen)) continue;
    const since = sightings.get(control)?.since ?? performance.now();
    found.set(control, { control, box, meaning: meaningOf(control), since });
  }
  return found;
}

function meaningOf(control: Element): string {
  const subject = control.closest("[data-subject]")?.getAttribute("data-subject");
  const label = control.matches("button") ? (control.ariaLabel ?? control.textContent) : control.getAttribute("href");
  return JSON.stringify([subject, label]);
}

function isUnchanged(one: Sighting, other: Sighting | undefined): boolean {
  if (one.meaning !== other?.meaning) return false;
  return (["left", "top", "right", "bottom"] as const).every((side) => Math.abs(one.box[side] - other.box[side]) < 1);
}

function overlap(one: DOMRect, other: DOMRect): boolean {
  return one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
}
