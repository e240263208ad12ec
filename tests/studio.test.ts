import { writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { eventually, listen } from "./project.fixture.ts";
import { chromiumPath, shopServer, sidewaysScrollers, startChromium, violations, visit } from "./studio.fixture.ts";

const button = (within, name) => within.getByRole("button", { name, exact: true });
const sees = (within, text) => within.getByText(text).first().waitFor();
const open = (page, name) => page.getByRole("navigation", { name: "Main" }).getByRole("link", { name }).click();

async function say(page, text) {
  await page.getByLabel("Message").fill(text);
  await page.keyboard.press("Enter");
  await eventually(async () => expect(await page.getByLabel("Message").inputValue()).toBe(""));
}

async function expectUsable(page) {
  expect(await violations(page)).toEqual([]);
  expect(await sidewaysScrollers(page)).toEqual([]);
}

describe.skipIf(!chromiumPath && process.env.BELAY_REQUIRE_SERVICES !== "1")("the Studio, in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await startChromium();
  }, 60_000);
  afterAll(() => browser?.close(), 60_000);

  it("chats: streams, rejoins, approves inline, stops, and shows what others wrote as text", async () => {
    const shop = await shopServer();
    const page = await visit(browser, shop.url);
    const log = page.getByRole("log");
    await sees(page, "Talk to shop");

    await say(page, "stream");
    await sees(log, /^The start,\s*$/);
    await button(page, "Stop").click();
    await sees(log, "cancelled");
    await say(page, "stream");
    await sees(log, /^The start,\s*$/);
    await page.reload();
    await sees(log, /^The start,\s*$/);
    writeFileSync(join(shop.folder, "go"), "");
    await sees(log, /^The start,\s+and the rest\.$/);

    const markup = `<img src=x.png onerror=alert(1)><b>bold</b> ![a](y.png) ${"w".repeat(200)}`;
    await say(page, markup);
    await sees(log, `You said: ${markup}`);
    await say(page, `look {"at":"<i>shelf</i>"}`);
    await sees(log, "Result: <i>shelf</i>");

    const task = String.raw`refund {"cents":900,"to":"ann\u202e\u200b\u0007<b>"}`;
    await say(page, `clerk ${JSON.stringify({ task })}`);
    const card = log.getByRole("article", { name: "Approval needed: refund" });
    await card.waitFor();
    expect(await card.locator("pre").textContent()).toContain(String.raw`"to": "ann\u202e\u200b\u0007<b>"`);
    expect(await log.locator("img, b, i").count()).toBe(0);
    await log.locator("summary", { hasText: "look" }).click();
    await expectUsable(page);
    expect(shop.read("ledger.txt")).toBe("");
    const receipt = log.getByRole("region", { name: "Actions" });
    await sees(receipt, "pending");
    await button(card, "Approve").dblclick();
    await sees(log, "Result: Result: Refunded 900");
    await sees(receipt, "done");
    expect(await receipt.locator("code").textContent()).toBe(
      String.raw`refund { "cents": 900, "to": "ann\u202e\u200b\u0007<b>" }`,
    );
    expect(shop.read("ledger.txt")).toBe("900 ");
    expect(await log.getByText("The start, and the rest.").count()).toBe(1);

    await button(log, "Rewind…").last().click();
    await expectUsable(page);
    await button(page, "Rewind to before this").click();
    await sees(log, "1 rewound run");
    expect(await log.getByText("Refunded 900").count()).toBe(0);
    await say(page, `clerk ${JSON.stringify({ task })}`);
    await sees(log, /Result: Result: This call did not run again/);
    expect(shop.read("ledger.txt")).toBe("900 ");
  });

  it("answers every kind of interrupt from the inbox", async () => {
    const shop = await shopServer();
    const inputs = [
      'refund {"cents":1}',
      'refund {"cents":2}',
      "ship {}",
      'ask_person {"question":"How <b>many</b>?","schema":{"type":"integer"}}',
      'refund {"cents":3}',
    ];
    const runs = [];
    for (const input of inputs) runs.push(await shop.start(input));
    const outputOf = async ({ runId }) => (await (await fetch(`${shop.url}/v1/runs/${runId}`)).json()).output;
    const page = await visit(browser, shop.url, { hash: "#/inbox", expected: /status of (400|409|422)/ });
    const cardOf = (text) => page.getByRole("article").filter({ hasText: text });
    await sees(page, "5 waiting");

    const edited = cardOf('"cents": 1');
    await sees(edited, "The call to refund needs approval.");
    await button(edited, "Edit…").click();
    for (const [text, problem] of [
      ["{", "must be a JSON object"],
      ['{"cents":"many"}', "is still open"],
    ]) {
      await edited.getByRole("textbox").fill(text);
      await button(edited, "Approve the edit").click();
      await sees(edited.getByRole("alert"), problem);
    }
    await expectUsable(page);
    await edited.getByRole("textbox").fill('{"cents":50}');
    await button(edited, "Approve the edit").click();
    await edited.waitFor({ state: "detached" });

    // By keyboard alone.
    await button(cardOf('"cents": 2'), "Approve").focus();
    for (const key of ["Tab", "Tab", "Enter", "Escape", "Enter"]) await page.keyboard.press(key);
    await page.keyboard.type("Too late");
    for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
    await cardOf('"cents": 2').waitFor({ state: "detached" });

    await button(page, "It happened…").click();
    await page.getByLabel("Its result").fill("Parcel 7");
    await button(page, "Confirm that it happened").click();
    await cardOf("Did this happen?").waitFor({ state: "detached" });
    await cardOf("How <b>many</b>?").getByRole("textbox").fill("4");
    await button(page, "Reply").click();
    await cardOf("The agent asks").waitFor({ state: "detached" });

    // Someone else answers while this answer is on its way.
    await page.route("**/answer", async (route) => {
      await shop.api(`interrupts/${runs[4].interrupts[0].id}/answer`, { type: "deny" });
      await route.continue();
    });
    await button(page, "Approve").click();
    await sees(page.getByRole("status"), "Your answer was not used.");
    await sees(page, "Nothing is waiting for you");

    await eventually(async () =>
      expect(await Promise.all(runs.slice(0, 4).map(outputOf))).toEqual([
        expect.stringContaining("Refunded 50"),
        expect.stringContaining("The reason: Too late"),
        "Result: Parcel 7",
        "Result: 4",
      ]),
    );
    expect(shop.read("ledger.txt")).toBe("50 ");
  });

  it("runs a write again, once, only after a person confirms that it did not happen", async () => {
    const shop = await shopServer();
    const { runId } = await shop.start("send {}");
    const runNow = async () => (await fetch(`${shop.url}/v1/runs/${runId}`)).json();
    writeFileSync(join(shop.folder, "go"), "");
    const page = await visit(browser, shop.url, { hash: "#/inbox" });
    const card = page.getByRole("article").filter({ hasText: "Did this happen?" });

    await button(card, "It did not happen…").click();
    await sees(card, "it may then happen twice");
    await expectUsable(page);
    // The form opens on Back, so a second Enter confirms nothing.
    await page.keyboard.press("Enter");
    await button(card, "It did not happen…").waitFor();
    expect([(await runNow()).status, shop.read("ledger.txt")]).toEqual(["paused", ""]);

    await button(card, "It did not happen…").click();
    await button(card, "Confirm that it did not").dblclick();
    await sees(page, "Nothing is waiting for you");
    await eventually(async () => expect(await runNow()).toMatchObject({ status: "done", output: "Result: Sent" }));
    expect(shop.read("ledger.txt")).toBe("sent ");
  });

  it("lists, explains, forks, resumes and cancels runs, and charts them", async () => {
    const shop = await shopServer();
    const page = await visit(browser, shop.url, { hash: "#/stats" });
    await sees(page, "No runs in this period");
    await open(page, "Runs");
    await sees(page, "No runs yet");
    await shop.start(`clerk ${JSON.stringify({ task: 'look {"at":"shelf"}' })}`, { session: "a/b ?c" });
    await shop.start("fail", { user: { id: "ann" } });
    const paused = await shop.start('refund {"cents":5}', { agent: "clerk" });

    await open(page, "Stats");
    const readOut = (name) => page.getByRole("slider", { name }).getAttribute("aria-valuetext");
    expect(await readOut("Cost")).toContain("spent $0.10");
    expect(await readOut("Tokens")).toContain("in 5,000, out 500");
    expect(await readOut("Failures")).toContain("failed 1, other runs 2");
    expect(await readOut("Latency")).toMatch(/median \d/);
    await page.getByRole("slider", { name: "Latency" }).press("ArrowLeft");
    expect(await readOut("Latency")).toContain("median –");
    await expectUsable(page);

    await page.goto(`${shop.url}/#/chat`);
    const conversations = page.locator(".session-links > a");
    await page.getByLabel("User").fill("ann");
    await page.keyboard.press("Enter");
    await eventually(async () =>
      expect(await conversations.allTextContents()).toEqual([expect.stringMatching(/^fail.*ann/)]),
    );
    await expectUsable(page);

    await open(page, "Runs");
    const titles = page.getByRole("table", { name: "Runs" }).getByRole("link");
    const lists = (...starts) =>
      eventually(async () =>
        expect((await titles.allTextContents()).map((text) => text.split(" ")[0])).toEqual(starts),
      );
    await lists("refund", "fail", "clerk");
    await expectUsable(page);
    await page.getByLabel("Status").selectOption("failed");
    await lists("fail");
    await page.getByLabel("Agent").selectOption("clerk");
    await page.getByRole("link", { name: "Clear the filters" }).click();
    await lists("refund", "fail", "clerk");
    await page.getByLabel("User").fill("ann");
    await page.keyboard.press("Enter");
    await lists("fail");
    await page.getByLabel("User").fill("");
    await page.keyboard.press("Enter");
    await lists("refund", "fail", "clerk");
    await page.getByLabel("Session").fill("a/b ?c");
    await page.keyboard.press("Enter");
    await lists("clerk");
    await titles.click();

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
    const [, runId] = page.url().split("#/runs/");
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

  it("erases the user whom the runs are filtered by, once their id is typed", async () => {
    const shop = await shopServer();
    for (const id of ["ann", "bob"]) await shop.start(`I am ${id}`, { scope: "acme", user: { id } });
    const page = await visit(browser, shop.url, { hash: "#/runs?scope=acme&user=ann" });
    await button(page, "Erase this user…").click();
    await button(page, "Erase").click();
    await sees(page.getByRole("alert"), "nothing was erased");
    await expectUsable(page);
    await page.getByLabel("Type the user's id").fill("ann");
    await button(page, "Erase").click();
    await sees(page, "Erased. Sessions: 1, runs: 1, memories: 0.");
    await page.getByRole("link", { name: "Clear the filters" }).click();
    await sees(page, "I am bob");
    expect(await page.getByText("I am ann").count()).toBe(0);
  });

  it("signs in, offers only what a key may do, and works below a path prefix", async () => {
    const [admin, reader, answerer, runner, developer] = [..."abcde"].map((letter) => letter.repeat(32));
    const keys = [
      { name: "ops", key: admin, can: ["admin"] },
      { name: "auditor", key: reader, can: ["read"] },
      { name: "desk", key: answerer, can: ["answer"] },
      { name: "bot", key: runner, can: ["run"] },
      { name: "dev", key: developer, can: ["read", "run"] },
    ];
    const shop = await shopServer({ keys });
    const { runId, session } = await shop.start(`clerk ${JSON.stringify({ task: 'refund {"cents":5}' })}`);
    const proxy = await listen((incoming, outgoing) => {
      const { method, headers } = incoming;
      const onward = request(shop.url + incoming.url.slice("/agents".length), { method, headers }, (reply) =>
        reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
      );
      incoming.pipe(onward.on("error", () => outgoing.destroy()));
    });
    const page = await visit(browser, `${proxy}/agents`, { expected: /status of (401|404)/ });
    const addresses = [];
    page.on("request", (sent) => addresses.push(sent.url()));
    const signIn = async (key) => {
      await page.getByLabel("API key").fill(key);
      await page.keyboard.press("Enter");
    };
    await signIn("wrong");
    await sees(page.getByRole("alert"), "does not accept that key");
    await expectUsable(page);

    await signIn(reader);
    await sees(page, "To answer this, use a key");
    expect(await button(page, "Approve").count()).toBe(0);
    await page.reload();
    await page.getByRole("link", { name: "Conversation" }).click();
    await sees(page, "To send a message, use a key");
    const become = async (key, hash) => {
      await button(page, "Sign out").click();
      await page.goto(`${proxy}/agents/${hash}`);
      await signIn(key);
    };
    await become(runner, "#/");
    await sees(page, "This key cannot read runs");

    await become(developer, `#/runs/${runId}`);
    const steps = page.getByRole("treeitem").filter({ hasText: "Step 1" });
    await steps.first().click();
    await button(page, "Fork here…").waitFor();
    await steps.last().click();
    await sees(page, "Be exact.");
    expect(await button(page, "Fork here…").count()).toBe(0);

    await become(answerer, "#/");
    await button(page, "Approve").click();
    await sees(page, "Nothing is waiting for you");
    expect(await page.getByRole("navigation").getByRole("link").allTextContents()).toEqual([
      expect.stringContaining("Inbox"),
    ]);

    await become(admin, `#/chat/${session}`);
    await sees(page.getByRole("log"), "Approved by desk");
    expect([page.url(), ...addresses].filter((url) => keys.some(({ key }) => url.includes(key)))).toEqual([]);
    expect(await page.evaluate("localStorage.length")).toBe(0);

    const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
    const light = await background();
    await button(page, "Switch theme").press("Enter");
    await page.goto(`${proxy}/agents/#/runs/nothing`);
    await page.reload();
    await sees(page.getByRole("alert"), "nothing");
    expect(await background()).not.toBe(light);
    for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
    expect(await page.evaluate("document.activeElement.tagName")).toBe("MAIN");
  });

  it("says when the server has gone, and finishes the reply when it is back", async () => {
    const shop = await shopServer();
    const page = await visit(browser, shop.url, { expected: /net::ERR_/ });
    await say(page, "stream");
    await sees(page, /^The start,\s*$/);
    await shop.kill();
    await sees(page, "Rejoining…");
    await sees(page.getByRole("alert"), "The server cannot be reached");
    expect(await page.getByRole("alert").count()).toBe(1);
    await expectUsable(page);
    writeFileSync(join(shop.folder, "go"), "");
    await shop.restart();
    await sees(page, /^The start,\s+and the rest\.$/);
    expect(await page.getByText("The start,").count()).toBe(1);
    expect(await page.getByRole("alert").count()).toBe(0);
  });
});
