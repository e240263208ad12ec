import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { eventually, project } from "./project.fixture.ts";

const chromiumPath =
  process.env.BELAY_CHROMIUM ??
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));

export function startChromium() {
  if (!chromiumPath) throw new Error("Install Chromium, or name it in BELAY_CHROMIUM.");
  const args = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
  ];
  return chromium.launch({ executablePath: chromiumPath, args });
}

/** A suite with a browser of its own. `body` is given `visit`, bound to that browser. */
export function describeStudio(name, body) {
  describe.skipIf(!chromiumPath && process.env.BELAY_REQUIRE_SERVICES !== "1")(`${name}, in Chromium`, () => {
    let browser: Browser;
    beforeAll(async () => {
      browser = await startChromium();
    });
    afterAll(() => browser?.close());
    body((url, options) => visit(browser, url, options));
  });
}

/** Options of `visit`, by the kind of screen. */
export const screens = {
  phone: { viewport: { width: 375, height: 700 }, hasTouch: true },
  desktop: { viewport: { width: 1280, height: 720 } },
};

/** For `it.each(widths)("… on a %s", async (_, screen) => visit(url, { ...screen }))`. */
export const widths = Object.entries(screens);

/**
 * Agents that do as they are told: an input of `name {json}` has them make that call, and then repeat its result.
 * `stream` stops in mid-reply until a file named go exists, and `fail` fails and `send` times out until then.
 * Writes go to ledger.txt.
 */
const config = (server) => `import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { agent, builtins, tool, z } from "belay-agent";
import { scriptedModel } from "belay-agent/testing";
const usage = { inputTokens: 1000, outputTokens: 100 };
const textOf = (parts) => parts.map((part) => part.text ?? textOf(part.content)).join("");
const scripted = scriptedModel(({ messages }) => {
  const { role, content } = messages.at(-1);
  const text = textOf(content);
  const [, name, input] = /^(\\w+) (\\{.*)$/s.exec(text) ?? [];
  if (role === "tool") return { text: "Result: " + text, usage };
  if (text === "fail" && !existsSync("go")) return new Error("The model is out of order.");
  return name ? { calls: [{ name, input }], usage } : { text: "You said: " + text, usage };
}, { price: { inputPerMTok: 10, outputPerMTok: 100 } });
const model = { ...scripted, async generate(request, options) {
  if (textOf(request.messages.at(-1).content) !== "stream") return scripted.generate(request, options);
  let text = "";
  const write = (more) => (text += more, options.onDelta({ type: "text", text: more }));
  // A reader who joins late is given the start with the next delta, so deltas keep coming.
  for (write("The start, "); !existsSync("go"); write(" ")) await sleep(100, undefined, { signal: options.signal });
  write("and the rest.");
  return { content: [{ type: "text", text }], usage };
} };
const look = tool({ name: "look", description: "Looks.", effect: "read", input: z.object({ at: z.string() }), execute: ({ at }) => at });
const refund = tool({ name: "refund", description: "Refunds.", needsApproval: true, input: z.object({ cents: z.int(), to: z.string().optional() }),
  execute: ({ cents }) => (appendFileSync("ledger.txt", cents + " "), "Refunded " + cents) });
const ship = tool({ name: "ship", description: "Never answers.", timeoutMs: 20, input: z.object({}), execute: () => new Promise(() => {}) });
const send = tool({ name: "send", description: "Sends.", timeoutMs: 1000, input: z.object({}),
  execute: (_, { signal }) => existsSync("go") ? (appendFileSync("ledger.txt", "sent "), "Sent") : sleep(60_000, "", { signal }) });
const clerk = agent({ name: "clerk", description: "Does the work.", instructions: "Be exact.", model, tools: [look, refund] });
const shop = agent({ name: "shop", instructions: "Be kind.", model, tools: [look, refund, ship, send, builtins.askPerson()], workers: [clerk] });
export default { agents: [shop, clerk], server: ${JSON.stringify(server)} };
`;

/**
 * The built `belay serve`, stopped after the test. `start` resolves once its run has paused or ended. `files` are added
 * to the project, so a belay.config.mjs among them replaces the shop's agents.
 */
export async function shopServer(server = {}, files = {}) {
  const shop = project({ "belay.config.mjs": config(server), ...files });
  const serve = async (port) => {
    const serving = shop.belay(["serve", "--port", port, "--json"]);
    await eventually(() => expect(serving.output.stdout, serving.output.stderr).toContain("\n"));
    return { serving, url: JSON.parse(serving.output.stdout).url };
  };
  const { serving, url } = await serve("0");
  const api = async (path, body) => {
    const key = server.keys?.[0].key;
    const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
    return (await fetch(`${url}/v1/${path}`, { method: "POST", headers, body: JSON.stringify(body) })).json();
  };
  const start = (input, more = {}) => api("runs?wait=true", { agent: "shop", input, ...more });
  const kill = async () => {
    serving.child.kill("SIGKILL");
    await serving;
  };
  return { ...shop, url, api, start, kill, restart: () => serve(new URL(url).port) };
}

/** A tab that fails its test on a console error, or a request outside `url`. Failed requests that match `expected` pass. */
export async function visit(browser, url, { hash = "", expected = /^$/, ...options } = {}) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...options });
  context.setDefaultTimeout(20_000);
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => line.type() === "error" && !expected.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => request.url().startsWith(`${url}/`) || faults.push(`It asked for ${request.url()}`));
  onTestFinished(async () => {
    const seen = [...faults];
    await context.close();
    expect(seen).toEqual([]);
  });
  await page.goto(`${url}/${hash}`);
  return page;
}

export const button = (within, name) => within.getByRole("button", { name, exact: true });
export const sees = (within, text) => within.getByText(text).first().waitFor();
export const open = (page, name) => page.getByRole("navigation", { name: "Main" }).getByRole("link", { name }).click();

export async function say(page, text) {
  await page.getByLabel("Message").fill(text);
  await page.keyboard.press("Enter");
  await eventually(async () => expect(await page.getByLabel("Message").inputValue()).toBe(""));
}

/** The page passes axe at its present width, and fits a phone's. */
export async function expectUsable(page) {
  expect(await violations(page)).toEqual([]);
  expect(await sidewaysScrollers(page)).toEqual([]);
}

/** What axe-core finds on the page, in light and in dark. */
export async function violations(page) {
  if (!(await page.evaluate("'axe' in window")))
    await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  const found = [];
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    // The second pass differs only in its colours.
    const runOnly = colorScheme === "light" ? ["color-contrast", "link-in-text-block"] : undefined;
    const result = await page.evaluate(
      `axe.run(${JSON.stringify({ runOnly, resultTypes: ["violations"], preload: false })})`,
    );
    found.push(
      ...result.violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id} ${html}`)),
    );
  }
  return found;
}

/** The elements that would scroll sideways on a phone. */
async function sidewaysScrollers(page) {
  const size = page.viewportSize();
  await page.setViewportSize(screens.phone.viewport);
  const found = await page.evaluate(() =>
    [...document.querySelectorAll("*")]
      .filter((one) => one === document.documentElement || /auto|scroll/.test(getComputedStyle(one).overflowX))
      .filter((one) => one.scrollWidth > one.clientWidth)
      .map((one) => `${one.tagName} ${one.className}`),
  );
  await page.setViewportSize(size);
  return found;
}
