// `npm run storefront` installs, builds and serves examples/storefront, or the copy of it that an argument names.
// Belay goes in as a tarball, just as it would in an app of your own.
import { cpSync, renameSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

import { build, install, manifest, npm, root } from "./workspace.mjs";

const app = resolve(process.argv[2] ?? join(root, "examples/storefront"));
const standalone = join(app, ".next/standalone");

await install();
await build();

console.error("Installing the storefront...");
await npm("npm", ["pack", "--ignore-scripts", root], app);
renameSync(join(app, `${manifest.name}-${manifest.version}.tgz`), join(app, "belay-agent.tgz"));
// Naming the tarball makes npm install it again, although its version has not changed.
await npm("npm", ["install", "--no-audit", "--no-fund", "--no-package-lock", "--no-save", "./belay-agent.tgz"], app);

console.error("Building the storefront...");
await npm("npx", ["next", "build"], app);
// Next leaves these out of the standalone folder, for a CDN to serve.
cpSync(join(app, ".next/static"), join(standalone, ".next/static"), { recursive: true });

// Next's server moves into the standalone folder, which the next build deletes, and listens on HOSTNAME.
process.env.STOREFRONT_DATA = resolve(process.env.STOREFRONT_DATA ?? join(app, ".belay"));
process.env.HOSTNAME = "localhost";
await import(pathToFileURL(join(standalone, "server.js")).href);
