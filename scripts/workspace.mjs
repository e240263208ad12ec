// What the npm scripts share. It uses only Node, because on a fresh machine nothing else is installed yet.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = join(dirname(fileURLToPath(import.meta.url)), "..");

export const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const env = { ...process.env, DO_NOT_TRACK: "1", NEXT_TELEMETRY_DISABLED: "1" };
export const isUnderPnpm = process.env.npm_config_user_agent?.startsWith("pnpm/") ?? false;

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Belay needs Node 20.19 or later, and this is ${process.versions.node}. Install a newer Node.`);
  process.exit(2);
}

/** Resolves to whether the command succeeded. Unless `loud`, its output is shown only if it fails, on standard error. */
function succeeds(command, args, { loud = false, ...options } = {}) {
  const stdio = loud ? "inherit" : ["ignore", "pipe", "pipe"];
  const child = spawn(command, args, { cwd: root, env, stdio, ...options });
  const output = [];
  for (const stream of [child.stdout, child.stderr]) stream?.on("data", (bytes) => output.push(bytes));
  child.on("error", (error) => console.error(`Cannot run ${command}: ${error.message}`));
  return new Promise((resolve) =>
    child.on("close", (code) => {
      if (code !== 0) process.stderr.write(Buffer.concat(output));
      resolve(code === 0);
    }),
  );
}

const running = new Set();

/** Exits if the command fails, but first lets the commands beside it end, so that none is left behind. */
async function run(command, args, options) {
  const ended = succeeds(command, args, options);
  running.add(ended);
  const isDone = await ended;
  running.delete(ended);
  if (isDone) return;
  while (running.size > 0) await Promise.all(running);
  process.exit(1);
}

/** Runs an installed tool on this same Node, by the name of its package. */
export function tool(name, args, { bin = name, ...options } = {}) {
  const folder = join(root, "node_modules", name);
  const bins = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).bin;
  return run(process.execPath, [join(folder, typeof bins === "string" ? bins : bins[bin]), ...args], options);
}

/** Runs `npm` or `npx`. */
export function npm(command, args, cwd = root) {
  // Flags of the npm command that started us, such as --global or --dry-run, are not meant for this one.
  const isOuterFlag = (name) =>
    /^npm_config_(global|dry_run|prefix|local_prefix|omit|location|json|call|package)$/i.test(name);
  const own = Object.fromEntries(Object.entries(env).filter(([name]) => !isOuterFlag(name)));
  return run(command, args, { cwd, env: own, shell: process.platform === "win32" });
}

/** The pinned pnpm, through npx, so that none need be installed. */
const pnpm = (args) => npm("npx", ["--yes", manifest.packageManager, ...args]);

/** The folders of the workspace's packages. */
export const packages = ["packages", "apps", "tooling"].flatMap((group) =>
  readdirSync(join(root, group), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => `${group}/${entry.name}`),
);

/** Does `work` unless it was last done with these files as they are now. */
async function unlessCurrent(stampFile, inputs, work) {
  const hash = createHash("sha256");
  for (const file of inputs.filter((input) => existsSync(join(root, input))))
    hash.update(file).update(readFileSync(join(root, file)));
  const digest = hash.digest("hex");
  const stamp = join(root, stampFile);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  await work();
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
  return unlessCurrent("node_modules/.belay-installed", inputs, async () => {
    if (alreadyDone) return;
    console.error("Installing dependencies...");
    // No dependency needs its install script, and ours would call this function again.
    const flags = ["--frozen-lockfile", "--ignore-scripts", "--prod=false", "--config.confirmModulesPurge=false"];
    await pnpm(["install", ...flags, "--loglevel=error"]);
  });
}

export function checkLayers(folders = ["packages", "apps"]) {
  return tool("dependency-cruiser", [...folders, "--config", ".dependency-cruiser.cjs"], {
    bin: "depcruise",
    loud: true,
  });
}

/**
 * TypeScript 7, which needs a tenth of the time of version 6. Version 6 is installed too, for the tools that import it.
 * It gets one thread, because other checks run beside it and its threads would repeat much of each other's work.
 */
export const tsc = (args) => tool("typescript-native", [...args, "--singleThreaded"], { bin: "tsc" });

/** Type-checks and compiles these packages and those that they depend on, as far as they have changed. */
export async function compile(folders = packages) {
  const projects = folders.filter((folder) => existsSync(join(root, folder, "tsconfig.json")));
  if (projects.length > 0) await tsc(["--build", ...projects]);
}

/** The files from which dist/ is made. */
function buildInputs() {
  const sources = packages
    .flatMap((folder) => [join(folder, "src"), join(folder, "public")])
    .filter((folder) => existsSync(join(root, folder)))
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((file) => join(folder, file)))
    .filter((file) => /(?<!\.test|\.fixture)\.(tsx?|html|css|svg)$/.test(file));
  return [...sources.sort(), "pnpm-lock.yaml", "tsconfig.base.json", "tsdown.config.mjs", "scripts/embedded.mjs"];
}

/** The JavaScript in dist/, straight from the sources. */
export function bundle() {
  return unlessCurrent("dist/chunks/.belay-built", buildInputs(), () => tool("tsdown", ["--filter", "code"]));
}

/** Type-checks each package, and makes the installable package. It leaves a current dist/ untouched, so tests may be running on it. */
export async function build() {
  console.error("Type-checking and building...");
  await Promise.all([compile(), bundle()]);
  await unlessCurrent("dist/.belay-declared", buildInputs(), () => tool("tsdown", ["--filter", "types"]));
}
