import type { RuntimeOptions } from "belay-agent";
import { scripts } from "./script.ts";
import { research } from "./team.ts";

export default {
  agents: [research],
  profiles: { script: { agents: scripts } },
} satisfies RuntimeOptions;
