// Installs this folder's packages, which the workspace's own install leaves out.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const here = new URL(".", import.meta.url);
const read = (path) => (existsSync(new URL(path, here)) ? JSON.parse(readFileSync(new URL(path, here), "utf8")) : {});

export function installPeers() {
  if (Number.parseInt(process.versions.node, 10) < 22) {
    console.error(`The other frameworks need Node 22 or later, and this is ${process.versions.node}.`);
    process.exit(2);
  }
  const pinned = Object.entries(read("package.json").dependencies);
  if (pinned.every(([name, version]) => read(`node_modules/${name}/package.json`).version === version)) return;
  console.error("Installing the other frameworks...");
  execSync("npm install --no-package-lock --ignore-scripts --no-audit --no-fund", { cwd: here, stdio: "inherit" });
}
