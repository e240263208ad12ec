import { connect, createServer } from "node:net";
import { describe, expect, it, onTestFinished } from "vitest";
import { freePort } from "../../scripts/postgres.mjs";
import { describeMemory } from "../memory/describe-memory.ts";
import { inOtherWords, pairsEmbedder } from "../memory/memory.fixture.ts";
import { openStore } from "../open-store.ts";
import { describeStore } from "../stores/describe-store.ts";
import { opened } from "./cluster.fixture.ts";
import { describeOnPostgres } from "./postgres.fixture.ts";

const first = { expectedSeq: 0, events: ["1"], dueAt: null };

/** Stands between a client and the server. `change` is given each piece of the server's, and gives it back or cuts the line. */
async function throughProxy(url, port, change) {
  const proxy = createServer((client) => {
    const server = connect(port, "127.0.0.1");
    const cut = () => [client, server].map((socket) => socket.destroy());
    for (const socket of [client, server]) socket.on("error", cut).on("close", cut);
    client.pipe(server);
    server.on("data", (data) => {
      const text = change(data.toString("latin1"));
      if (text === undefined) cut();
      else client.write(text, "latin1");
    });
  });
  await new Promise((resolve) => proxy.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void proxy.close());
  return url.replace(`:${port}/`, `:${proxy.address().port}/`);
}

describeOnPostgres("the PostgreSQL store", (postgres) => {
  /** As a user who owns the database, and so may not add pgvector. */
  async function unprivileged() {
    const name = `user${Math.random().toString(36).slice(2)}`;
    const url = await postgres.database();
    await postgres.sql(
      url,
      `CREATE ROLE ${name} LOGIN PASSWORD 'secret'; ALTER DATABASE ${url.split("/").at(-1)} OWNER TO ${name}`,
    );
    return url.replace(/\/\/[^@]+/, `//${name}:secret`);
  }
  const memoryOn = (database, more) => async (settings) => (await opened(database())).memory({ ...settings, ...more });
  const plain = memoryOn(() => postgres.database());
  const byMeaning = {
    "with any pgvector": memoryOn(() => postgres.database(), { embedder: pairsEmbedder }),
    "without pgvector": memoryOn(unprivileged, { embedder: pairsEmbedder }),
  };

  describeStore("PostgreSQL", async () => openStore(await postgres.database()), { describe, it });
  describeMemory("full-text", plain, { describe, it });
  for (const [name, create] of Object.entries(byMeaning)) describeMemory(`hybrid, ${name},`, create, { describe, it });

  it("finds a memory in other words", async () => {
    const memory = await plain();
    for (const [text, query] of inOtherWords) {
      await memory.store(text, [{ text }, { text: "他是一个老师 and so on." }]);
      expect((await memory.search(text, query, { limit: 5 })).map((one) => one.text)).toEqual([text]);
    }
  });

  it("finds an old memory by its rare word among thousands, and the newest when all words are common", async () => {
    const memory = await plain();
    const common = Array.from({ length: 4_200 }, (_, n) => ({ text: `Order n${n} was shipped.` }));
    await memory.store("u", [{ text: "A zeppelin flew by." }, { text: "Order of a zeppelin was shipped." }, ...common]);
    const best = async (query) => (await memory.search("u", query, { limit: 1, peek: true }))[0].text;
    expect([await best("zeppelin order shipped"), await best("order shipped")]).toEqual([
      "Order of a zeppelin was shipped.",
      "Order n4199 was shipped.",
    ]);
  });

  it.each(Object.keys(byMeaning))("finds by meaning alone, %s", async (name) => {
    const memory = await byMeaning[name]();
    await memory.store("u", [{ text: "marathon" }, { text: "x" }, { text: "piano" }]);
    expect((await memory.search("u", "arathonist", { limit: 5 })).map(({ text }) => text)).toEqual(["marathon"]);
  });

  it("uses pgvector where the server has it", async ({ skip }) => {
    const url = await postgres.database();
    const has = async (table, name) =>
      (await postgres.sql(url, `SELECT count(*) FROM ${table} WHERE ${name} = 'vector'`)) === "1";
    if (!(await has("pg_available_extensions", "name"))) skip("This server has no pgvector.");
    await (await opened(url)).memory({ embedder: pairsEmbedder });
    expect(await has("pg_extension", "extname")).toBe(true);
  });

  it("finds a source's memories without going through its scope's", async () => {
    const url = await postgres.database();
    const store = await opened(url);
    const memory = await store.memory();
    await postgres.sql(
      url,
      `INSERT INTO belay.memories SELECT n + 9, 'u', n, NULL, n, 1, 0, 0, 0, '', '{}' FROM generate_series(1, 5000) AS n; ANALYZE`,
    );
    await memory.store("u", [{ text: "New.", source: "7" }], { wholeSource: "7" });
    expect(await memory.list("u", { limit: 9, source: "7" })).toMatchObject([{ text: "New." }]);
    // A connection reports what it has read when it ends.
    await store.close();
    const scans = "SELECT idx_scan FROM pg_stat_user_indexes WHERE pg_get_indexdef(indexrelid) LIKE '%source%'";
    await expect.poll(() => postgres.sql(url, scans), { timeout: 30_000 }).toBe("2");
  });

  it("keeps one fact for a key when several writers race", async () => {
    const memory = await plain();
    await Promise.all([1, 2, 3, 4, 5].map((n) => memory.store("u", [{ text: `Lives at number ${n}.`, key: "home" }])));
    expect(await memory.list("u", { limit: 9 })).toHaveLength(1);
  });

  it("sets up a database once when several processes open it together", async () => {
    const url = await postgres.database();
    const stores = await Promise.all([1, 2, 3, 4].map(() => opened(url)));
    expect(await Promise.all(stores.map((store, n) => store.append(`s${n}`, first)))).toEqual(Array(4).fill("stored"));
  });

  it("relays a message of several parts to the other processes, and not to its sender", async () => {
    const { cluster } = await opened(postgres.database());
    const relays = await Promise.all([cluster.relay(), cluster.relay()]);
    const heard = relays.map((relay) => {
      const messages = [];
      onTestFinished(() => relay.close());
      relay.listen({ onMessage: (message) => messages.push(message), onGap() {} });
      return messages;
    });
    const long = "订单 ".repeat(5_000);
    await relays[0].send(long);
    await relays[1].send("reply");
    await expect.poll(() => heard, { timeout: 30_000 }).toEqual([["reply"], [long]]);
  });

  it("delivers a wake-up that comes while the same session is being worked on", async () => {
    const { cluster } = await opened(postgres.database());
    const queue = await cluster.queue({ concurrency: 1, onError() {} });
    onTestFinished(() => queue.close());
    const woken = [];
    queue.listen(async (session) => {
      if (woken.push(session) === 1) await queue.wake(session, 0);
    });
    await queue.wake("s", 0);
    await expect.poll(() => woken, { timeout: 30_000 }).toEqual(["s", "s"]);
  });

  it("knows its own append when the connection broke after the commit", async () => {
    let cuts = 0;
    const url = await throughProxy(await postgres.database(), postgres.port, (text) =>
      text.includes("stored") && cuts++ === 0 ? undefined : text,
    );
    const store = await opened(url);
    expect([await store.append("s", first), await store.read("s", 0), cuts]).toEqual(["stored", ["1"], 1]);
  });

  it("waits for a server that has crashed, and has lost no append though its commits are set not to wait", async () => {
    const store = await opened(`${await postgres.database()}?options=-c%20synchronous_commit%3Doff`);
    await store.append("s", first);
    await postgres.crash();
    const reading = store.read("s", 0);
    await postgres.start();
    expect(await reading).toEqual(["1"]);
  });

  const after = (statement) => async () => {
    const url = await postgres.database();
    await (await openStore(url)).close();
    await postgres.sql(url, statement);
    return url;
  };
  const edited = (from, to) => async () => (await postgres.database()).replace(from, await to());
  it.each([
    [
      "nothing listens",
      edited(/:\d+\//, async () => `:${await freePort()}/`),
      /Cannot reach postgres:\/\/belay@127.*ECONNREFUSED/,
    ],
    ["the password is wrong", edited("word-4711", () => "word-4711x"), /Check the user and the password/],
    ["there is no password", edited(/:[^:]+@/, () => "@"), /Check the user and the password/],
    ["the password has a bare slash", edited("%2F", () => "/"), /percent-encoded/],
    ["the password has a bare hash", edited("p%40ss", () => "12#"), /percent-encoded/],
    ["the password has a bare question mark", edited("p%40ss", () => "12?a=b"), /percent-encoded/],
    ["it has no TLS", edited(/$/, () => "?sslmode=require"), /Turn on TLS there/],
    ["it has no TLS for the system's authorities", edited(/$/, () => "?sslrootcert=system"), /Turn on TLS there/],
    ["a certificate is missing", edited(/$/, () => "?sslrootcert=absent.pem"), /absent.pem.*Check the files/],
    ["the database is missing", edited(/db\d+$/, () => "absent"), /Create that database/],
    ["it is not in UTF-8", () => postgres.database("TEMPLATE template0 ENCODING 'LATIN1'"), /encoded as LATIN1/],
    ["a newer version wrote it", after("UPDATE belay.version SET version = 99"), /newer Belay.*Upgrade/],
    ["the schema is another program's", after("DROP TABLE belay.version"), /not Belay's, and was left/],
    [
      "it says that it is too old",
      async () =>
        throughProxy(await postgres.database(), postgres.port, (text) => text.replace(/\d\d(?=.{4}UTF8)/s, "12")),
      /is PostgreSQL 12, and Belay needs 14 or later/,
    ],
  ])("says so, without the password, when %s", async (_, url, message) => {
    const error = await openStore(await url()).catch((thrown) => thrown);
    expect([error.message, error.cause]).toEqual([expect.stringMatching(message), undefined]);
    expect(error.stack).not.toContain("word-4711");
  });
});
