// A throw-away PgBouncer on loopback, in front of the PostgreSQL of postgres.mjs.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { freePort, logged, password, serverHome } from "./postgres.mjs";

const program = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"]
  .map((folder) => join(folder, "pgbouncer"))
  .find((path) => existsSync(path));

export const hasPgBouncer = Boolean(program || process.env.BELAY_REQUIRE_SERVICES);

/** It has PgBouncer's defaults, apart from where it listens, its one user, and the lines in `settings`. */
export async function startPgBouncer(postgres, settings = "") {
  if (!program) throw new Error("Install PgBouncer.");
  const { user, folder, write } = serverHome("pgbouncer");
  const port = await freePort();
  write("users.txt", `"belay" "${password}"\n`);
  const lines = [
    "[databases]",
    `* = host=127.0.0.1 port=${postgres.port}`,
    "[pgbouncer]",
    "listen_addr = 127.0.0.1",
    `listen_port = ${port}`,
    "unix_socket_dir =",
    "auth_file = users.txt",
    settings,
  ];
  write("pgbouncer.ini", `${lines.join("\n")}\n`);
  const server = spawn(program, ["pgbouncer.ini"], { ...user, cwd: folder, stdio: ["ignore", "ignore", "pipe"] });
  const leave = () => server.kill("SIGKILL");
  process.on("exit", leave);
  await logged(server, "process up");
  return {
    /** A URL of the server, changed to lead through PgBouncer. */
    through: (url) => url.replace(`:${postgres.port}/`, `:${port}/`),
    async remove() {
      if (leave()) await once(server, "exit");
      process.off("exit", leave);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
