import { isDeepStrictEqual } from "node:util";
import { BelayError } from "@agent/contracts";
import type { AgentPlan } from "@agent/orchestration";
import {
  type Definition,
  definitionSchema,
  isFlow,
  type Member,
  nameOf,
  type ToolEntry,
} from "../options/agent-options.ts";
import { check } from "../options/check.ts";
import { assertTeams, gathered, membersIn, membersOf, sameName } from "../options/members.ts";
import { type Shared, type WiredAgent, wireAgent } from "./wire-agent.ts";
import { wireFlow } from "./wire-flow.ts";

/** A runtime's agents and flows by name: those of its options, and those that flows and `register` bring later. */
export class Team {
  readonly plans = new Map<string, AgentPlan>();
  /** Those that are no flows. */
  readonly agents = new Map<string, WiredAgent>();
  readonly #definitions = new Map<string, Definition>();
  readonly #members = new Map<string, readonly string[]>();
  readonly #wiring = new Map<string, Promise<void>>();
  readonly #listed = new Set<string>();
  readonly #shared: Shared;

  constructor(shared: Omit<Shared, "describe" | "adopt">) {
    const describe: Shared["describe"] = (name) => ({ name, description: this.#definitions.get(name)?.description });
    this.#shared = { ...shared, describe, adopt: (member) => this.#adopt(member) };
  }

  /** `definitions` have been gathered. */
  async list(definitions: readonly Definition[]): Promise<void> {
    for (const { name } of definitions) this.#listed.add(name);
    await this.#add(definitions);
  }

  async register(name: string, tools: readonly ToolEntry[]): Promise<void> {
    const agent = this.agents.get(name);
    if (!agent) throw new BelayError("invalid_config", `"${name}" is a flow, which has no tools. Name an agent.`);
    const joining = membersIn(tools);
    for (const member of joining) await this.#adopt(member);
    const members = [...agent.members, ...joining.map(nameOf)];
    assertTeams([name], new Map([...this.#members, [name, members]]));
    await agent.tools.add(tools);
    agent.members = members;
    this.#members.set(name, members);
  }

  /** A listed agent stands for any other of its name, since a profile may have changed it. */
  async #adopt(member: Member): Promise<void> {
    const name = nameOf(member);
    if (this.#listed.has(name)) return;
    if (typeof member !== "string") return this.#add(gathered([check(definitionSchema, member, `Agent "${name}"`)]));
    if (this.#wiring.has(name)) return this.#wiring.get(name);
    throw new BelayError(
      "unknown_agent",
      `There is no agent named "${name}". The agents are: ${[...this.plans.keys()].join(", ")}.`,
    );
  }

  async #add(definitions: readonly Definition[]): Promise<void> {
    const fresh = definitions.filter(({ name }) => !this.#definitions.has(name));
    const other = definitions.find(
      (one) =>
        !fresh.includes(one) && !this.#listed.has(one.name) && !isDeepStrictEqual(one, this.#definitions.get(one.name)),
    );
    if (other) throw sameName(other.name);
    const links = fresh.map((one) => [one.name, membersOf(one).map(nameOf)] as const);
    assertTeams(fresh.map(nameOf), new Map([...this.#members, ...links]));
    for (const one of fresh) this.#definitions.set(one.name, one);
    for (const [name, members] of links) this.#members.set(name, members);

    // One at a time, so that the first error is always the same one, and nothing is still starting when it is thrown.
    const wiring = fresh.reduce((before, one) => before.then(() => this.#wire(one)), Promise.resolve());
    for (const { name } of fresh) this.#wiring.set(name, wiring);
    wiring.catch(() => {
      for (const { name } of fresh)
        for (const map of [this.#definitions, this.#members, this.#wiring]) map.delete(name);
    });
    await Promise.all(definitions.map(({ name }) => this.#wiring.get(name)));
  }

  async #wire(definition: Definition): Promise<void> {
    const { name } = definition;
    if (isFlow(definition)) return void this.plans.set(name, await wireFlow(definition, this.#shared));
    const agent = await wireAgent(definition, this.#shared);
    this.agents.set(name, agent);
    this.plans.set(name, agent);
  }
}
