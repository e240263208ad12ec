import { readdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { expect, it } from "vitest";
import { openStore, secretsInAddress, sqlitePath, withoutPassword } from "./open-store.ts";
import { scratch } from "./scratch.fixture.ts";

it.each([
  ["postgres://me:s3cret@host:5432/shop", "postgres://me@host:5432/shop"],
  ["postgres://me:s3@cret@host/shop", "postgres://me@host/shop"],
  ["postgres://me:s3cret@/shop?host=/run", "postgres://me@/shop?host=/run"],
  ["postgres://host/shop?password=s3cret&user=me", "postgres://host/shop?user=me"],
  ["postgres://host:5432?user=me@corp", "postgres://host:5432?user=me@corp"],
  ["postgres://me:s3cret@host?application_name=a@b", "postgres://me@host?application_name=a@b"],
  ["postgres://host:5432?user=me&password=s3@cret", "postgres://host:5432?user=me&"],
  ["postgres://me:s3?cret@host/shop", "postgres://me@host/shop"],
  ["postgres://me:s3?cr=et@host/shop", "postgres://me@host/shop"],
  ["postgres://me:s3/cret@host/shop", "postgres://me@host/shop"],
  ["postgres://me:s3cret@a:1,b:2/shop?sslpassword=k3y&sslkey=k", "postgres://me@a:1,b:2/shop?sslkey=k"],
  ["sqlite:a:b@c.db", "sqlite:a:b@c.db"],
])("shows %s as %s", (address, shown) => {
  expect(withoutPassword(address)).toBe(shown);
});

it.each([
  ["postgres://me:p%40ss-4711@host/shop", ["p%40ss-4711", "p@ss-4711"]],
  ["POSTGRESQL://host/shop?password=s3cret-4711", ["s3cret-4711"]],
  ["postgres://me:postgres@host/shop", [":postgres@", ":postgres@"]],
  ["postgres://host/shop?sslpassword=k%40y-4711", ["k%40y-4711", "k@y-4711"]],
  ["sqlite:a:b@c.db", []],
  [{ append() {} }, []],
])("finds the secrets in %j", (address, secrets) => {
  expect(secretsInAddress(address)).toEqual(secrets);
});

it.each([
  ["sqlite:a/b.db", resolve("/base/a/b.db")],
  ["sqlite:///var/b.db", resolve("/var/b.db")],
  ["sqlite:~/b.db", join(homedir(), "b.db")],
  ["sqlite::memory:", undefined],
  ["memory", undefined],
])("finds the file that %s names", (address, path) => {
  expect(sqlitePath(address, "/base")).toBe(path);
});

it.each([
  ["memory", []],
  ["sqlite::memory:", []],
  ["sqlite:shop.db", expect.arrayContaining(["shop.db"])],
])("opens %s, with any file in the base folder", async (address, files) => {
  const folder = scratch(".");
  const store = await openStore(address, folder);
  expect(await store.append("s", { expectedSeq: 0, events: ["1"], dueAt: null })).toBe("stored");
  await store.close();
  expect(readdirSync(folder)).toEqual(files);
});

it.each(["mysql://me:hunter2@host/shop", "sqlite:", "shop.db"])("refuses %s without repeating it", async (address) => {
  await expect(openStore(address)).rejects.toMatchObject({
    code: "invalid_config",
    message: expect.stringMatching(/^The store must be "memory", "sqlite:<path>"(?!.*(hunter2|shop))/),
  });
});

it.each(["sqlite:shop.db?mode=ro", "sqlite:file:shop.db", "sqlite::memory:?cache=shared", "sqlite:./:memory:"])(
  "refuses %s, and makes no file of that name",
  async (address) => {
    const folder = scratch(".");
    await expect(openStore(address, folder)).rejects.toThrow(/plain path, with no "file:" and no parameters/);
    expect(readdirSync(folder)).toEqual([]);
  },
);

it("finds a file that already has parameters in its name", () => {
  const file = scratch("shop.db?mode=rwc");
  writeFileSync(file, "");
  expect(sqlitePath(`sqlite:${file}`, "/base")).toBe(file);
});
