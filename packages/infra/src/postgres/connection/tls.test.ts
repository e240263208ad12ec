import { execFile, execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, afterEach, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { freePort, password, postgresBin } from "../../../scripts/postgres.mjs";
import { scratch } from "../../scratch.fixture.ts";
import { readAddress } from "../address.ts";
import { useWholeCluster } from "../cluster.fixture.ts";
import { Database, withClient } from "../database.ts";
import { describeOnPostgres } from "../postgres.fixture.ts";
import { makeCertificates } from "./certificates.fixture.ts";
import { targetOf } from "./target.ts";

let folder = "";

function serverFiles() {
  folder = mkdtempSync(join(tmpdir(), "belay-certificates-"));
  const text = makeCertificates(folder);
  return {
    ...Object.fromEntries(["server.crt", "server.key", "ca.crt"].map((name) => [name, text(name)])),
    "postgresql.auto.conf": "ssl = on\nssl_ca_file = 'ca.crt'\nssl_max_protocol_version = 'TLSv1.2'\n",
    "pg_hba.conf": `
      local all belay scram-sha-256
      host all belay 127.0.0.1/32 scram-sha-256
      hostssl all certified 127.0.0.1/32 cert
      hostssl all tls_only 127.0.0.1/32 scram-sha-256
      hostnossl all plain_only 127.0.0.1/32 scram-sha-256
      host all trusted 127.0.0.1/32 trust
      host all clear 127.0.0.1/32 password\n`,
  };
}

const [tls, plain] = ["TLS", "plain"];
const client = "sslcert=$/client.crt&sslkey=$/client.key";

/**
 * A URL's user, host and parameters, how it connects or why it does not, and any variables. `$` is the folder of
 * certificates, and HOME lists what is in ~/.postgresql. The server's certificate names localhost, and not 127.0.0.1.
 */
const asPsql = [
  ["belay@localhost?", tls],
  ["belay@localhost?sslmode=disable", plain],
  ["belay@localhost?sslmode=allow", plain],
  ["tls_only@localhost?sslmode=allow", tls],
  ["tls_only@localhost?sslmode=disable", /no encryption.*sslmode=verify-full/],
  ["tls_only@localhost?sslmode=allow&password=wrong", /Check the user and the password/],
  ["tls_only@localhost?dbname=absent", /Create that database/],
  ["plain_only@localhost?sslmode=prefer", plain],
  ["plain_only@localhost?sslmode=require", /pg_hba.conf/],
  ["belay@localhost?sslmode=prefer&sslrootcert=$/other.crt", plain],
  ["tls_only@localhost?sslmode=prefer&sslrootcert=$/other.crt", /Cannot trust/],
  ["belay@127.0.0.1?sslmode=require", tls],
  ["belay@127.0.0.1?ssl=true", tls],
  ["plain_only@127.0.0.1?requiressl=1", /pg_hba.conf/],
  ["belay@127.0.0.1?sslmode=require&sslrootcert=$/ca.crt", tls],
  ["belay@127.0.0.1?sslmode=require&sslrootcert=$/other.crt", /Cannot trust/],
  ["belay@127.0.0.1?sslmode=verify-ca&sslrootcert=$/both.crt", tls],
  ["belay@localhost?sslmode=verify-ca&sslrootcert=$/other.crt", /Cannot trust/],
  ["belay@localhost?sslmode=verify-ca", /Cannot trust/],
  ["belay@localhost?sslmode=verify-full&sslrootcert=$/ca.crt", tls],
  ["belay@127.0.0.1?sslmode=verify-full&sslrootcert=$/ca.crt", /Cannot trust/],
  ["belay@localhost?sslmode=verify-full&sslrootcert=$/index", /not in PEM format/],
  ["belay@localhost?sslmode=verify-full", /Cannot trust/],
  ["belay@localhost?sslmode=verify-full&sslrootcert=$/ca.crt&hostaddr=127.0.0.1", tls],
  ["belay@127.0.0.2?sslmode=verify-full&sslrootcert=$/ca.crt&hostaddr=127.0.0.1", tls],
  ["belay@db.invalid?sslmode=verify-full&sslrootcert=$/ca.crt&hostaddr=127.0.0.1", /Cannot trust/],
  ["belay@localhost?sslmode=disable&sslrootcert=$/absent.crt", plain],
  ["belay@localhost?sslmode=verify_full", /sslmode in the store's URL is "verify_full"/],
  ["belay@localhost?ssl_mode=require", /"ssl_mode", which Belay does not know/],
  ["belay@localhost?sslmode=require&sslrootcert=$/ca.crt&sslcrl=$/empty.crl", tls],
  ["belay@localhost?sslmode=require&sslrootcert=$/ca.crt&sslcrl=$/revoked/server.crl", /revoked/],
  ["belay@localhost?sslmode=require&sslrootcert=$/ca.crt&sslcrldir=$/revoked", /revoked/],
  ["belay@localhost?sslmode=require&ssl_min_protocol_version=TLSv1.3", /protocol version/],
  [`certified@localhost?${client}`, tls],
  ["certified@localhost?sslcert=$/client.crt&sslkey=$/locked.key&sslpassword=open-sesame", tls],
  ["certified@localhost?sslcert=$/client.crt&sslkey=$/locked.key&sslpassword=wrong", /sslpassword/],
  ["certified@localhost?sslmode=require", /sslcert and sslkey/],
  ["belay@localhost?sslmode=require&channel_binding=require", tls],
  ["belay@localhost?sslmode=disable&channel_binding=require", /no channel binding/],
  ["clear@localhost?channel_binding=require", /no channel binding/],
  ["trusted@localhost?channel_binding=require", /no channel binding/],
  ["belay@localhost?", plain, { PGSSLMODE: "disable" }],
  ["belay@localhost?sslmode=require", tls, { PGSSLMODE: "disable" }],
  ["belay@127.0.0.1?", tls, { PGSSLMODE: "require" }],
  ["plain_only@localhost?", /pg_hba.conf/, { PGREQUIRESSL: "1" }],
  ["belay@localhost?", /PGSSLMODE is "on"/, { PGSSLMODE: "on" }],
  ["belay@localhost?", tls, { PGSSLMODE: "verify-full", PGSSLROOTCERT: "$/ca.crt" }],
  ["belay@localhost?sslmode=require", /Cannot trust/, { PGSSLROOTCERT: "$/other.crt" }],
  ["certified@localhost?", tls, { PGSSLCERT: "$/client.crt", PGSSLKEY: "$/client.key" }],
  ["belay@localhost?sslmode=verify-full", tls, { HOME: { "root.crt": "ca.crt" } }],
  ["belay@localhost?sslmode=require", /Cannot trust/, { HOME: { "root.crt": "other.crt" } }],
  ["certified@localhost?", tls, { HOME: { "postgresql.crt": "client.crt", "postgresql.key": "client.key" } }],
];

/** Cases with parameters that psql has from version 17. */
const asNewerPsql = [
  ["belay@localhost?sslrootcert=system", tls, { SSL_CERT_FILE: "$/ca.crt" }],
  ["belay@127.0.0.1?sslrootcert=system", /Cannot trust/, { SSL_CERT_FILE: "$/ca.crt" }],
  ["belay@localhost?", /Cannot trust/, { PGSSLROOTCERT: "system" }],
  ["belay@localhost?sslrootcert=system&sslmode=require", /needs sslmode=verify-full/],
  [`certified@localhost?${client}&sslcertmode=disable`, /sslcert and sslkey/],
  ["belay@localhost?sslmode=require&sslnegotiation=direct", tls],
  ["belay@localhost?sslmode=prefer&sslnegotiation=direct", /needs sslmode=require/],
  ["belay@localhost?require_auth=md5,scram-sha-256", tls],
  ["belay@localhost?require_auth=!password,!none", tls],
  ["clear@localhost?require_auth=!password", /authenticates by "password"/],
  ["trusted@localhost?", /authenticates by "none"/, { PGREQUIREAUTH: "scram-sha-256" }],
  ["trusted@localhost?require_auth=none", tls],
];

const unlikePsql = [
  ["belay@localhost?sslmode=require&sslrootcert=$/absent.crt", /absent.crt.*Check the files/],
  ["belay@localhost?sslmode=no-verify&sslrootcert=$/other.crt", tls],
  ["belay@localhost?sslmode=require&uselibpqcompat=true", tls],
  ["belay@localhost?ssl=0", plain],
];

const transport = `SELECT CASE WHEN ssl THEN '${tls}' ELSE '${plain}' END AS how FROM pg_stat_ssl WHERE pid = pg_backend_pid()`;

const byBelay = async (url) => (await withClient(targetOf(readAddress(url)), (query) => query(transport)))[0].how;

async function byPsql(url) {
  const args = ["-XAtqw", "-d", url, "-c", transport];
  return (await promisify(execFile)(join(postgresBin, "psql"), args)).stdout.trim();
}

describeOnPostgres(
  "a connection to a server with TLS",
  (postgres) => {
    const login = `belay:${encodeURIComponent(password)}`;
    const inFolder = (text) => text.replaceAll("$", folder);
    const urlOf = (short, database = "postgres") =>
      `postgres://${inFolder(short)
        .replace("@", `:${encodeURIComponent(password)}@`)
        .replace("?", `:${postgres.port}/${database}?`)}`;

    beforeAll(async () => {
      const users = ["certified", "tls_only", "plain_only", "trusted", "clear"];
      const roles = users.map((name) => `CREATE ROLE ${name} LOGIN SUPERUSER PASSWORD '${password}';`);
      await postgres.sql(urlOf("belay@localhost?"), roles.join(""));
    });
    afterEach(() => vi.unstubAllEnvs());
    afterAll(() => rmSync(folder, { recursive: true }));

    /** Sets the variables, checks what Belay does, and gives the URL. */
    async function expectOfBelay(short, expected, { HOME = {}, ...variables } = {}) {
      const home = scratch(".");
      mkdirSync(join(home, ".postgresql"));
      for (const [name, from] of Object.entries(HOME))
        copyFileSync(join(folder, from), join(home, ".postgresql", name));
      for (const [name, value] of Object.entries({ ...variables, HOME: home })) vi.stubEnv(name, inFolder(value));
      if (expected instanceof RegExp) await expect(byBelay(urlOf(short))).rejects.toThrow(expected);
      else expect(await byBelay(urlOf(short))).toBe(expected);
      return urlOf(short);
    }

    async function expectOfBoth(short, expected, variables) {
      const url = await expectOfBelay(short, expected, variables);
      expect(await byPsql(url).catch(() => "refused")).toBe(expected instanceof RegExp ? "refused" : expected);
    }

    const isNewer = postgresBin && /\) (1[7-9]|2\d)/.test(execFileSync(join(postgresBin, "psql"), ["-V"]).toString());
    it.for(asPsql)("does as psql does for %s: %s", (row) => expectOfBoth(...row));
    it.skipIf(!isNewer).for(asNewerPsql)("does as psql 17 does for %s: %s", (row) => expectOfBoth(...row));
    it.for(unlikePsql)("differs from psql for %s: %s", (row) => expectOfBelay(...row));

    it("finds the server as psql does: on a socket, among several hosts, and from variables alone", async () => {
      const both = (url) => Promise.all([byBelay(url), byPsql(url)]);
      const socket = `postgres://${login}@/postgres?host=${postgres.folder}&port=${postgres.port}&sslmode=require`;
      expect(await both(socket)).toEqual([plain, plain]);
      const hosts = `127.0.0.1:${await freePort()},localhost:${postgres.port}`;
      expect(await both(`postgres://${login}@${hosts}/postgres?target_session_attrs=primary`)).toEqual([tls, tls]);

      const variables = { PGHOST: "localhost", PGPORT: postgres.port, PGUSER: "plain_only", PGDATABASE: "postgres" };
      for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, String(value));
      vi.stubEnv("PGPASSFILE", scratch("pgpass"));
      writeFileSync(process.env.PGPASSFILE, `localhost:*:*:plain_only:${password}\n`, { mode: 0o600 });
      expect(await both("postgres://")).toEqual([plain, plain]);
      vi.stubEnv("PGOPTIONS", "-c default_transaction_read_only=on");
      await expect(byBelay("postgres://?target_session_attrs=read-write")).rejects.toThrow(/not read-write/);
    });

    it.each([
      "tls_only@127.0.0.1?sslmode=require",
      "tls_only@localhost?sslmode=allow",
      "plain_only@localhost?sslmode=prefer",
      `certified@localhost?sslmode=verify-full&sslrootcert=$/ca.crt&${client}`,
    ])("serves the store, its memory, the queue and the relay for %s", async (short) => {
      await useWholeCluster(urlOf(short, (await postgres.database()).split("/").at(-1)));
    });

    it("reads the certificate files again for each new connection", async () => {
      const root = scratch("root.crt");
      const short = `belay@localhost?sslmode=verify-full&sslrootcert=${encodeURIComponent(root)}`;
      const db = new Database(targetOf(readAddress(urlOf(short))), 1);
      onTestFinished(() => db.close());
      copyFileSync(join(folder, "other.crt"), root);
      await expect(db.query(transport)).rejects.toThrow(/Cannot trust/);
      copyFileSync(join(folder, "ca.crt"), root);
      expect(await db.query(transport)).toEqual([{ how: tls }]);
    });
  },
  serverFiles,
);
