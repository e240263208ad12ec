import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import Database from "libsql";
import { expect, it, onTestFinished, vi } from "vitest";
import { folderWith, launch, npmEnv, root } from "./project.fixture.ts";
import { startChromium, violations, visit } from "./studio.fixture.ts";

async function freePort() {
  const server = createServer().listen(0, "localhost");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return String(port);
}

/** The example outside the checkout, started by its one command. After a kill, only its standalone folder is left. */
async function storefront() {
  const [app, data, deployed] = [folderWith({}), folderWith({}), folderWith({})];
  const isSource = (path) => !/[\\/](node_modules|\.next|\.belay)$/.test(path);
  cpSync(join(root, "examples/storefront"), app, { recursive: true, filter: isSource });
  const env = { ...npmEnv, PORT: await freePort(), HOSTNAME: "localhost", STOREFRONT_DATA: data };
  const url = `http://localhost:${env.PORT}`;
  const serve = async (...args) => {
    const server = launch(process.execPath, args, { env });
    const isUp = async () => {
      expect((await fetch(`${url}/api/belay/healthz`)).status).toBe(200);
    };
    const ended = await Promise.race([server, vi.waitFor(isUp, { timeout: 500_000, interval: 200 })]);
    if (ended) throw new Error(`The storefront ended: ${ended.stdout}${ended.stderr}`);
    return { server };
  };
  const { server } = await serve("scripts/storefront.mjs", app);
  return {
    url,
    async killAndRestart() {
      server.child.kill("SIGKILL");
      await server;
      cpSync(join(app, ".next/standalone"), deployed, { recursive: true, verbatimSymlinks: true });
      rmSync(app, { recursive: true });
      await serve(join(deployed, "server.js"));
    },
    refunds() {
      const db = new Database(join(data, "shops.db"));
      const rows = db.prepare("SELECT shop, order_id, cents FROM refunds").raw().all();
      db.close();
      return rows;
    },
    journalHolds: (text) =>
      readdirSync(data).some((file) => file.startsWith("belay.db") && readFileSync(join(data, file)).includes(text)),
  };
}

const said = (page) => page.getByRole("log").getByRole("article").allInnerTexts();
const sees = (page, ...patterns) =>
  vi.waitFor(async () => expect(await said(page)).toEqual(patterns.map((one) => expect.stringMatching(one))), {
    timeout: 30_000,
  });

async function say(page, text) {
  await page.getByLabel("Message").fill(text);
  await page.getByRole("button", { name: "Send" }).click();
}

it.runIf(process.env.BELAY_INSTALL)(
  "pays a customer's large refund once, through a reload and a kill, and shows it in their open tab",
  { timeout: 600_000 },
  async () => {
    const shop = await storefront();
    const browser = await startChromium();
    onTestFinished(() => browser.close());
    const signIn = async (name) => {
      const page = await visit(browser, shop.url, { expected: /net::ERR_|status of 403/ });
      await page.getByRole("button", { name }).click();
      await page.getByRole("heading", { name }).waitFor();
      return page;
    };
    const api = (page, path, body) =>
      page.evaluate(
        async ([path, body]) => {
          const response = await fetch(`/api/belay/v1/${path}`, body && { method: "POST", body: JSON.stringify(body) });
          return { status: response.status, ...(await response.json()) };
        },
        [path, body],
      );

    const customer = await signIn("customer-1 at lamps");
    await say(customer, "Refund $120 of order 1");
    const waiting = [/^Refund \$120 of order 1$/, /waiting for a reviewer/];
    await sees(customer, ...waiting);
    await customer.reload();
    await sees(customer, ...waiting);

    // The same account id in another shop, and another customer of this one, use the same chat id.
    const [otherShop, neighbour] = [await signIn("customer-1 at bikes"), await signIn("customer-2 at lamps")];
    await say(otherShop, "Refund $10 of order 1");
    await sees(otherShop, /\$10 of order 1/, /\$10.00 has been refunded/);
    await say(neighbour, "Refund $1 of order 1, said the neighbour");
    await sees(neighbour, /said the neighbour/, /You have no order 1/);

    const [reviewer, otherReviewer] = [await signIn("reviewer at lamps"), await signIn("reviewer at bikes")];
    expect((await api(otherReviewer, "interrupts")).items).toEqual([]);
    const [{ id }] = (await api(reviewer, "interrupts")).items;
    expect((await api(customer, `interrupts/${id}/answer`, { type: "approve" })).status).toBe(403);

    await shop.killAndRestart();
    expect(shop.refunds()).toEqual([["bikes", 1, 1000]]);
    await reviewer.getByText("customer-1 wrote: Refund $120 of order 1").waitFor();
    const studio = await reviewer.context().newPage();
    await studio.goto(`${shop.url}/api/belay/index.html#/inbox`);
    await studio.getByRole("button", { name: "Approve" }).waitFor();
    await studio.close();
    await reviewer.getByRole("button", { name: "Approve" }).click();
    const paid = [waiting[0], /\$120.00 has been refunded for order 1/];
    await sees(customer, ...paid);
    expect([...(await violations(customer)), ...(await violations(reviewer))]).toEqual([]);

    await customer.reload();
    await sees(customer, ...paid);
    await otherShop.getByRole("button", { name: "Regenerate" }).click();
    await vi.waitFor(async () => {
      const { items } = await api(otherReviewer, "runs");
      expect(items.map(({ status }) => status)).toEqual(["done", "done"]);
    }, 30_000);
    expect(shop.refunds()).toEqual([
      ["bikes", 1, 1000],
      ["lamps", 1, 12000],
    ]);

    expect([shop.journalHolds("said the neighbour"), shop.journalHolds("example-key")]).toEqual([true, false]);
    await neighbour.getByRole("button", { name: "Erase my chats" }).click();
    await neighbour.getByRole("heading", { name: "Sign in" }).waitFor();
    expect([shop.journalHolds("said the neighbour"), shop.journalHolds("Refund $120")]).toEqual([false, true]);
  },
);
