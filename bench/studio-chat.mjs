// The Studio's chat in Chromium, with a conversation of 1,000 messages: on opening it, and with all of it shown.
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { api, range, service } from "./service/service.mjs";

const turns = 500;
const belay = service({ config: fileURLToPath(new URL("studio-chat/belay.config.mjs", import.meta.url)) });
const browser = await chromium.launch({
  executablePath: process.env.BELAY_CHROMIUM ?? "/usr/bin/chromium",
  args: ["--disable-background-networking", "--disable-component-update", "--disable-sync"],
});

try {
  const { url } = await belay.start(["serve", "--port", "0"]);
  for (const turn of range(turns, 1)) {
    const { status } = await api({ url }, "/v1/runs?wait=true", {
      agent: "shop",
      session: "long",
      input: `turn ${turn}`,
    });
    if (status !== "done") throw new Error("A run went wrong.");
  }
  await measureAll(await browser.newPage(), url);
} finally {
  await browser.close();
  await belay.stop();
}

async function measureAll(page, url) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const cpuMs = async () =>
    (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value * 1000;
  let requests = 0;
  page.on("request", () => requests++);
  const measure = async (name, work) => {
    const [began, cpu, requestsBefore] = [performance.now(), await cpuMs(), requests];
    await work();
    const figures = [performance.now() - began, (await cpuMs()) - cpu, requests - requestsBefore];
    console.log(`  ${name.padEnd(42)}${figures.map((figure) => figure.toFixed(0).padStart(10)).join("")}`);
  };
  // Playwright's own searches of a large page would count as the page's work, so plain selectors are used.
  const until = (test, argument) => page.waitForFunction(test, argument, { polling: 20 });
  const replies = (count) => until((least) => document.querySelectorAll(".markdown").length >= least, count);
  let shown = 20;

  const converse = async () => {
    await page.evaluate(() => document.querySelector("textarea").focus());
    await measure(`typing 100 characters, ${shown * 2} shown`, () => page.keyboard.type("a".repeat(100)));
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.type("stream");
    await measure("a reply of 300 pieces in 3 s", async () => {
      await page.keyboard.press("Enter");
      await replies(++shown);
      await until(() => document.querySelector(".turns").lastElementChild.textContent.includes("End of stream."));
    });
    await page.waitForTimeout(1000);
    await measure("idle for 10 s", () => page.waitForTimeout(10_000));
  };
  const showEarlier = async () => {
    await page.evaluate(() => document.querySelector(".turns > .more").click());
    shown = Math.min(shown + 50, turns + 1);
    await replies(shown);
  };

  console.log(`\n${`A conversation of ${turns * 2} messages`.padEnd(44)}        ms    CPU ms  requests`);
  await measure("opening it", () => page.goto(`${url}/#/chat/long`).then(() => replies(shown)));
  await converse();
  await measure("showing 100 earlier messages, at first", showEarlier);
  while (shown < turns - 100) await showEarlier();
  await measure("showing 100 earlier messages, at last", showEarlier);
  await showEarlier();
  await converse();
}
