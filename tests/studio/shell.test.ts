import { request } from "node:http";
import { expect, it } from "vitest";
import { listen } from "../project.fixture.ts";
import { button, describeStudio, expectUsable, sees, shopServer } from "../studio.fixture.ts";

describeStudio("the shell", (visit) => {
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
    const page = await visit(`${proxy}/agents`, { expected: /status of (401|404)/ });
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
    // Without a key in between, this Enter would count as an accidental repeat of the one that signed in.
    await page.keyboard.press("Tab");
    await button(page, "Switch theme").press("Enter");
    await page.goto(`${proxy}/agents/#/runs/nothing`);
    await page.reload();
    await sees(page.getByRole("alert"), "nothing");
    expect(await background()).not.toBe(light);
    for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
    expect(await page.evaluate("document.activeElement.tagName")).toBe("MAIN");
  });
});
