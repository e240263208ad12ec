// What the npm scripts share. It uses only Node, because on a fresh machine nothing else is installed yet.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = join(dirname(fileURLToPath(import.meta.url)), "..");

const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const env = { ...process.env, TURBO_TELEMETRY_DISABLED: "1", DO_NOT_TRACK: "1" };
export const isUnderPnpm = process.env.npm_config_user_agent?.startsWith("pnpm/") ?? false;

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Belay needs Node 20.19 or later, and this is ${process.versions.node}. Install a newer Node.`);
  process.exit(2);
}

/** Exits if the command fails. Unless `loud`, its output is shown only then, and on standard error. */
function run(command, args, { loud = false, ...options } = {}) {
  const stdio = loud ? "inherit" : ["ignore", "pipe", "pipe"];
  const result = spawnSync(command, args, { cwd: root, env, stdio, encoding: "utf8", maxBuffer: 2 ** 28, ...options });
  if (result.status === 0) return;
  console.error(
    result.error ? `Cannot run ${command}: ${result.error.message}` : [result.stdout, result.stderr].join(""),
  );
  process.exit(result.status ?? 1);
}

/** Runs an installed tool on this same Node, by the name of its package. */
export function tool(name, args, { bin = name, ...options } = {}) {
  const folder = join(root, "node_modules", name);
  const bins = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).bin;
  run(process.execPath, [join(folder, typeof bins === "string" ? bins : bins[bin]), ...args], options);
}

/** The pinned pnpm, through npx, so that none need be installed. */
function pnpm(args) {
  // Flags of the npm command that started us, such as --global or --dry-run, are not meant for this one.
  const isOuterFlag = (name) =>
    /^npm_config_(global|dry_run|prefix|local_prefix|omit|location|json|call|package)$/i.test(name);
  const own = Object.fromEntries(Object.entries(env).filter(([name]) => !isOuterFlag(name)));
  run("npx", ["--yes", manifest.packageManager, ...args], { env: own, shell: process.platform === "win32" });
}

const packages = ["packages", "apps", "tooling"].flatMap((group) =>
  readdirSync(join(root, group), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => join(group, entry.name)),
);

/** Does `work` unless it was last done with these files as they are now. */
function unlessCurrent(stampFile, inputs, work) {
  const hash = createHash("sha256");
  for (const file of inputs.filter((input) => existsSync(join(root, input))))
    hash.update(file).update(readFileSync(join(root, file)));
  const digest = hash.digest("hex");
  const stamp = join(root, stampFile);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  work();
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, digest);
}

export function install({ alreadyDone = false } = {}) {
  // npm has been here, and has pruned pnpm's links.
  if (existsSync(join(root, "node_modules/.package-lock.json"))) {
    for (const folder of [".", ...packages])
      rmSync(join(root, folder, "node_modules"), { recursive: true, force: true });
  }
  const inputs = [
    "pnpm-lock.yaml",
    "pnpm-workspace.yaml",
    ...[".", ...packages].map((folder) => join(folder, "package.json")),
  ];
  unlessCurrent("node_modules/.belay-installed", inputs, () => {
    if (alreadyDone) return;
    console.error("Installing dependencies...");
    // No dependency needs its install script, and ours would call this function again.
    const flags = ["--frozen-lockfile", "--ignore-scripts", "--prod=false", "--config.confirmModulesPurge=false"];
    pnpm(["install", ...flags, "--loglevel=error"]);
  });
}

export function checkLayers() {
  tool("dependency-cruiser", ["packages", "apps", "--config", ".dependency-cruiser.cjs"], {
    bin: "depcruise",
    loud: true,
  });
}

/** The JavaScript in dist/, straight from the sources. */
export function bundle() {
  const sources = packages
    .flatMap((folder) => [join(folder, "src"), join(folder, "public")])
    .filter((folder) => existsSync(join(root, folder)))
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((file) => join(folder, file)))
    .filter((file) => /(?<!\.test|\.fixture)\.(tsx?|html|css|svg)$/.test(file));
  unlessCurrent("dist/chunks/.belay-built", [...sources.sort(), "pnpm-lock.yaml", "tsdown.config.mjs"], () =>
    tool("tsdown", ["--filter", "code", "--filter", "studio"]),
  );
}

/** Type-checks and compiles each package, then makes the installable package: its code and its declarations. */
export function build() {
  console.error("Type-checking and building...");
  pnpm(["exec", "turbo", "run", "build", "--output-logs=errors-only"]);
  bundle();
  tool("tsdown", ["--filter", "types"]);
}
