// A throw-away PostgreSQL on loopback, for tests and benchmarks.
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";

const debian = "/usr/lib/postgresql";
const places = [
  process.env.BELAY_POSTGRES_BIN,
  ...(process.env.PATH ?? "").split(delimiter),
  ...(existsSync(debian) ? readdirSync(debian).map((version) => join(debian, version, "bin")) : []),
];

/** The folder of PostgreSQL's programs, if there is one. */
export const postgresBin = places.find(
  (place) => place && ["initdb", "psql"].every((name) => existsSync(join(place, name))),
);

export const password = "p@ss/word-4711";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** A new folder for a server, and the user to run it as, since neither PostgreSQL nor PgBouncer runs as root. */
export function serverHome(name) {
  const id = (flag) => Number(execFileSync("id", [flag, "nobody"]));
  const user = process.getuid() === 0 ? { uid: id("-u"), gid: id("-g") } : {};
  const folder = mkdtempSync(join(tmpdir(), `belay-${name}-`));
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const write = (file, text) => {
    writeFileSync(join(folder, file), text, { mode: 0o600 });
    if (user.uid) chownSync(join(folder, file), user.uid, user.gid);
  };
  return { user, folder, write };
}

/** Waits until a server has written `words` to its log. */
export function logged(server, words) {
  return new Promise((resolve, reject) => {
    let log = "";
    server.stderr.on("data", (text) => {
      log = (log + text).slice(-2_000);
      if (log.includes(words)) resolve();
    });
    server.on("exit", () => reject(new Error(`The server stopped: ${log}`)));
  });
}

/**
 * Without `fsync` it still survives its own crash, and does not sync every database's files before it recovers.
 * `files` are written into its data folder, by name.
 */
export async function startPostgres({ fsync = true, files = {} } = {}) {
  if (!postgresBin) throw new Error("Install PostgreSQL, or set BELAY_POSTGRES_BIN to the folder that holds initdb.");
  const { user, folder, write } = serverHome("postgres");
  const [data, port] = [join(folder, "data"), await freePort()];
  const options = { ...user, cwd: folder, env: { PGPASSWORD: password } };
  const run = (program, ...args) => promisify(execFile)(join(postgresBin, program), args, options);
  writeFileSync(join(folder, "password"), password, { mode: 0o644 });
  await run(
    "initdb",
    "-D",
    data,
    "-U",
    "belay",
    "-E",
    "UTF8",
    "--no-locale",
    "--no-sync",
    "-A",
    "scram-sha-256",
    "--pwfile=password",
  );
  for (const [name, text] of Object.entries(files)) write(join("data", name), text);

  let server;
  let databases = 0;
  const leave = () => server.kill("SIGQUIT");
  const start = async () => {
    const args = ["-D", data, "-h", "127.0.0.1", "-p", String(port), "-k", folder, "-c", `fsync=${fsync}`];
    server = spawn(join(postgresBin, "postgres"), args, { ...options, stdio: ["ignore", "ignore", "pipe"] });
    await logged(server, "ready to accept connections");
  };
  /** With no checkpoint, so that it starts again as after a crash. */
  const crash = async () => {
    if (leave()) await once(server, "exit");
  };
  const urlOf = (name) => `postgres://belay:${encodeURIComponent(password)}@127.0.0.1:${port}/${name}`;
  const sql = async (url, statement) => (await run("psql", "-XAtq", "-d", url, "-c", statement)).stdout.trim();
  process.on("exit", leave);
  await start();

  return {
    port,
    /** The folder of its Unix socket. */
    folder,
    start,
    crash,
    sql,
    /** Belay's schema and rows, as plain SQL that an older server reads too. */
    dump: async (url) =>
      (await run("pg_dump", "--schema=belay", "--no-owner", "--inserts", url)).stdout.replace(
        /^(--|\\(un)?restrict|SET transaction_timeout).*\n+/gm,
        "",
      ),
    async restore(url, text) {
      writeFileSync(join(folder, "dump.sql"), text, { mode: 0o644 });
      await run("psql", "-Xq", "-v", "ON_ERROR_STOP=1", "-d", url, "-f", "dump.sql");
    },
    /** The URL of a new, empty database. `more` ends its CREATE DATABASE. */
    async database(more = "") {
      const name = `db${++databases}`;
      await sql(urlOf("postgres"), `CREATE DATABASE ${name} ${more}`);
      return urlOf(name);
    },
    async remove() {
      await crash();
      process.off("exit", leave);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
