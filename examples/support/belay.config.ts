import { fileURLToPath } from "node:url";
import type { RuntimeOptions } from "belay-agent";
import { script } from "./script.ts";
import { openShop } from "./shop.ts";
import { supportAgent } from "./support.ts";

const shop = openShop(fileURLToPath(new URL(".belay/shop.db", import.meta.url)));

export default {
  // auto: BELAY_MODEL, else the vendor whose key is set, else a local model.
  agents: [supportAgent(shop, "auto")],
  store: "sqlite:.belay/belay.db",
  profiles: { script: { model: script } },
} satisfies RuntimeOptions;
