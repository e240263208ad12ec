import { warnOnce } from "@agent/contracts";
import { isFlow, nameOf } from "../options/agent-options.ts";
import type { Condition, GuardOptions } from "../options/guard-options.ts";
import { membersOf } from "../options/members.ts";
import type { RuntimeOptions } from "../options/runtime-options.ts";

/** A server's config is checked again each time that it is edited. */
const emitOnce = warnOnce();

/**
 * Warns of each permission rule that a server's client could get round by its choice of `data`. `options` have been
 * validated, so they list every member.
 */
export function warnOfTrustedData(options: RuntimeOptions): void {
  const reached = new Set(options.server?.agents ?? options.agents.map(nameOf));
  const byName = new Map(options.agents.map((one) => [one.name, one]));
  const warn = (owner: string): void =>
    emitOnce(
      `${owner}: a permission rule depends on the run's data, which any client can choose. Ask about its user instead, as in unless: { user: { roles: "staff" } }.`,
    );
  if (trustsData(options)) warn("The runtime");
  // A member gets the data of the run that it works for. The loop also visits the names that it adds.
  for (const name of reached) {
    const one = byName.get(name);
    if (!one) continue;
    for (const member of membersOf(one)) reached.add(nameOf(member));
    if (!isFlow(one) && trustsData(one)) warn(`Agent "${name}"`);
  }
}

function trustsData({ permissions = [] }: GuardOptions): boolean {
  return [permissions].flat().some(({ when, unless }) => readsData(when) || readsData(unless));
}

/** A function cannot be called without a run, so its text is searched for the word. */
function readsData(condition: Condition = {}): boolean {
  if (typeof condition === "function") return /\bdata\b/.test(String(condition));
  return Object.keys(condition.data ?? {}).length > 0;
}
