// `npm start` is the demo of examples/support. With arguments, it is the belay command on that example.
import { join } from "node:path";
import { bundle, install, isUnderPnpm, root } from "./workspace.mjs";

await install();
await bundle();

const example = join(root, "examples/support");
process.chdir(process.env.INIT_CWD ?? ".");
process.env.BELAY_CONFIG = join(example, "belay.config.ts");
process.env.BELAY_COMMAND = isUnderPnpm ? "pnpm start" : "npm start --";
// pnpm passes on the separator that npm drops.
if (process.argv[2] === "--") process.argv.splice(2, 1);

if (process.argv.length > 2) await import("../dist/belay.js");
else {
  const { createJiti } = await import("jiti");
  await createJiti(import.meta.url).import(join(example, "demo.ts"));
}
