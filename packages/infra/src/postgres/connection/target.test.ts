import { afterEach, expect, it, vi } from "vitest";
import { readAddress } from "../address.ts";
import { targetOf } from "./target.ts";

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

function read(url, variables = {}) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  return { ...targetOf(readAddress(url)), warnings: warn.mock.calls.map(([message]) => message) };
}

it.each([
  ["db.invalid/shop"],
  ...["disable", "allow", "prefer", "require", "verify-ca", "no-verify"].map((mode) => [`db.invalid?sslmode=${mode}`]),
  ["localhost,db.invalid/shop"],
  ["localhost.invalid/shop"],
  ["localhost/shop?hostaddr=192.0.2.1"],
  ["[2001:db8::1]/shop"],
  ["/shop", { PGHOST: "db.invalid" }],
])("warns, without the password, that %s is not verified", (place, variables) => {
  const { warnings } = read(`postgres://me:hunter2@${place}`, variables);
  expect(warnings).toEqual([expect.stringMatching(/^(?!.*hunter2).*is not verified.*sslmode=verify-full/)]);
});

it.each([
  ["db.invalid/shop?sslmode=verify-full"],
  ["db.invalid/shop?sslrootcert=system"],
  ["db.invalid/shop", { PGSSLMODE: "verify-full" }],
  ["localhost/shop"],
  ["127.0.0.2/shop"],
  ["[::1]:5432/shop"],
  ["%2Frun%2Fpostgresql/shop"],
])("does not warn of %s", (place, variables) => {
  expect(read(`postgres://me@${place}`, variables).warnings).toEqual([]);
});

it.each([
  ["me:hunter2@localhost:5432/shop", "me@localhost:5432/shop"],
  ["me@localhost:5432/shop?port=6000&dbname=other&user=you&password=hunter2", "you@localhost:6000/other"],
  ["me@localhost:6000/shop?host=127.0.0.2", "me@127.0.0.2:6000/shop"],
  ["me@localhost,[::1]/shop?port=1,2", "me@localhost:1,[::1]:2/shop"],
  ["me@localhost:1/shop?hostaddr=127.0.0.2", "me@localhost:1/shop?hostaddr=127.0.0.2"],
  ["me@:1/shop?host=/run/pg", "me@%2Frun%2Fpg:1/shop"],
  ["", "you@127.0.0.2:1/other", { PGUSER: "you", PGHOST: "127.0.0.2", PGPORT: "1", PGDATABASE: "other" }],
])("names %j by what is connected to", (given, name, variables) => {
  expect(read(`postgres://${given}`, variables).name).toBe(`postgres://${name}`);
});

it("warns of parameters that have no effect", () => {
  expect(read("postgres://localhost?keepalives_count=3&schema=public&constructor=1").warnings).toEqual([
    expect.stringMatching(/no effect: keepalives_count, schema, constructor/),
  ]);
});

it.each([
  ["postgres://m%40e:a+b%2Fc@localhost/my%20shop\n", { user: "m@e", password: "a+b/c", dbname: "my shop" }],
  ["postgres://me@localhost/a?dbname=b&user=you&password=a+b", { user: "you", password: "a+b", dbname: "b" }],
  ["postgres://localhost?options=-c+work_mem%3D8MB", { options: "-c work_mem=8MB" }],
  ["postgres://localhost?options=-c%20timezone=+2", { options: "-c timezone=+2" }],
  ["postgres://localhost?sslmode=disable&sslmode=require", { sslmode: "require" }],
])("reads %j", (url, parameters) => {
  expect(read(url).parameters).toMatchObject(parameters);
});

it.each([
  ["?sslaccept=strict", /"sslaccept", which Belay does not know/],
  ["?channelBinding=require", /"channelBinding", which Belay does not know/],
  ["?replication=database", /not support replication/],
  ["?sslmode", /cannot be read/],
  ["?sslmode=", /cannot be read/],
  ["?connect_timeout=soon", /whole number of seconds/],
  ["?client_encoding=LATIN1", /takes UTF8/],
  ["?gssencmode=require", /takes disable, prefer/],
  ["?target_session_attrs=standby", /takes any, read-write, primary/],
  ["?require_auth=md5,!password", /a list of methods/],
  ["?passfile=secret", /PGPASSFILE/],
  ["?port=70000", /from 1 to 65535/],
  ["?port=1,2", /one for each host/],
  ["?hostaddr=localhost", /an IP address/],
  ["", /does not support PGSERVICE/, { PGSERVICE: "shop" }],
])("refuses %j", (query, message, variables) => {
  expect(() => read(`postgres://localhost/shop${query}`, variables)).toThrow(message);
});
