import { BelayError, type Json } from "@agent/contracts";
import { check } from "@agent/contracts/options";
import type { AgentPlan } from "@agent/orchestration";
import { type Definition, isFlow, type Member, nameOf } from "../options/agent-options.ts";
import { definitionSchema } from "../options/definition-schema.ts";
import { assertTeams, gatherAgents, membersIn, membersOf } from "../options/members.ts";
import type { ToolEntry } from "../options/tool-entries.ts";
import { type Declared, type RunSchemas, schemasOf } from "../run-schemas/declared.ts";
import { assertFitted } from "../run-schemas/run-data.ts";
import { type Shared, type WiredAgent, wireAgent } from "./wire-agent.ts";
import { wireFlow } from "./wire-flow.ts";

/** Agents and flows by name: a runtime's, or those that a flow brings for one step and the runtime does not list. */
export class Team {
  readonly plans = new Map<string, AgentPlan>();
  /** Those that are no flows. */
  readonly agents = new Map<string, WiredAgent>();
  readonly #definitions = new Map<string, Definition>();
  readonly #members = new Map<string, readonly string[]>();
  /** Only of those that declare any. */
  readonly #schemas = new Map<string, RunSchemas>();
  readonly #guests = new WeakMap<Definition, Promise<Team>>();
  readonly #shared: Shared;
  readonly #outer: Team | undefined;

  constructor(shared: Omit<Shared, "describe" | "bring" | "assertSuits">, outer?: Team) {
    const describe: Shared["describe"] = (name) => {
      const known = this.#find(name);
      const input = known && isFlow(known) ? known.input : undefined;
      return { name, description: known?.description, isFlow: known && isFlow(known), input };
    };
    this.#shared = {
      ...shared,
      describe,
      bring: (member) => this.#bring(member),
      assertSuits: (...given) => this.#assertSuits(...given),
    };
    this.#outer = outer;
  }

  /** `definitions` have been gathered. One whose name is known is left out, since a profile may have changed that one. */
  async add(definitions: readonly Definition[]): Promise<void> {
    const fresh = definitions.filter(({ name }) => !this.#find(name));
    const links = fresh.map((one) => [one.name, membersOf(one).map(nameOf)] as const);
    assertTeams(fresh.map(nameOf), new Map([...this.#links(), ...links]));
    for (const one of fresh) this.#definitions.set(one.name, one);
    for (const [name, members] of links) this.#members.set(name, members);
    try {
      // One at a time, so that the first error is always the same one, and nothing is still starting when it is thrown.
      for (const one of fresh) await this.#wire(one);
    } catch (error) {
      for (const { name } of fresh)
        for (const map of [this.#definitions, this.#members, this.#schemas, this.plans, this.agents]) map.delete(name);
      throw error;
    }
  }

  async register(name: string, tools: readonly ToolEntry[]): Promise<void> {
    const agent = this.agents.get(name);
    if (!agent) throw new BelayError("invalid_config", `"${name}" is a flow, which has no tools. Name an agent.`);
    const joining = membersIn(tools);
    for (const member of joining) if (typeof member !== "string") await this.add(withMembers(member));
    const members = [...agent.members, ...joining.map(nameOf)];
    assertTeams([name], new Map([...this.#members, [name, members]]));
    await agent.tools.add(tools);
    agent.members = members;
    this.#members.set(name, members);
  }

  /** Throws unless a fork can be given this model, and has its price ready. */
  async prepareModel(name: string): Promise<void> {
    const { factory } = this.#shared;
    if (factory.named(name).priceListId !== undefined) await factory.loadPriceList();
  }

  /** What a run of this agent is checked by: its own schemas, and the data schemas of all that it is known to reach. */
  schemasFor(name: string): RunSchemas & { members: Declared[] } {
    if (this.#schemas.size === 0) return { members: [] };
    const own = this.#schemas.get(name);
    return { ...own, members: this.#dataSchemas(name).filter(({ source }) => source !== own?.data?.source) };
  }

  /** The data schemas of this agent and of all below it, each once. */
  #dataSchemas(name: string): Declared[] {
    const found = new Map<unknown, Declared>();
    const reached = new Set([name]);
    for (const one of reached) {
      const team = this.#teamOf(one);
      if (!team) continue;
      const data = team.#schemas.get(one)?.data;
      if (data && !found.has(data.source)) found.set(data.source, data);
      for (const member of team.#members.get(one) ?? []) reached.add(member);
    }
    return [...found.values()];
  }

  /** The schemas that the flow is known to reach were applied when its run started. */
  async #assertSuits(flow: string, child: Member, data: Json | undefined): Promise<void> {
    const team = (typeof child === "string" ? undefined : await this.#guests.get(child)) ?? this;
    const needed = team.#dataSchemas(nameOf(child));
    if (needed.length === 0) return;
    const applied = new Set(this.#dataSchemas(flow).map(({ source }) => source));
    const others = needed.filter(({ source }) => !applied.has(source));
    await assertFitted(data, others, flow);
  }

  #teamOf(name: string): Team | undefined {
    if (this.#definitions.has(name)) return this;
    return this.#outer ? this.#outer.#teamOf(name) : undefined;
  }

  #find(name: string): Definition | undefined {
    return this.#definitions.get(name) ?? (this.#outer ? this.#outer.#find(name) : undefined);
  }

  #listed(): ReadonlyMap<string, AgentPlan> {
    return this.#outer ? this.#outer.#listed() : this.plans;
  }

  #links(): [string, readonly string[]][] {
    return [...(this.#outer ? this.#outer.#links() : []), ...this.#members];
  }

  /** Two runs of a flow may each make an agent of the same name, so neither may be found by the other, or outlive its use. */
  async #bring(member: Member): Promise<ReadonlyMap<string, AgentPlan>> {
    if (this.#find(nameOf(member))) return new Map();
    if (typeof member === "string") {
      const known = this.#links().map(([name]) => name);
      throw new BelayError(
        "unknown_agent",
        `There is no agent named "${member}". The agents are: ${known.join(", ")}.`,
      );
    }
    const guests = this.#guests.get(member) ?? this.#invite(member);
    this.#guests.set(member, guests);
    guests.catch(() => this.#guests.delete(member));
    return (await guests).plans;
  }

  async #invite(member: Definition): Promise<Team> {
    const team = new Team(this.#shared, this);
    await team.add(withMembers(member));
    return team;
  }

  async #wire(definition: Definition): Promise<void> {
    const { name } = definition;
    const team = this.#listed();
    const { input, data } = await schemasOf(definition);
    if (input || data) this.#schemas.set(name, { input, data });
    if (isFlow(definition))
      return void this.plans.set(name, { ...(await wireFlow(definition, this.#shared, input)), team });
    const agent = { ...(await wireAgent(definition, this.#shared)), team };
    this.agents.set(name, agent);
    this.plans.set(name, agent);
  }
}

function withMembers(member: Definition): Definition[] {
  return gatherAgents([check(definitionSchema, member, `Agent "${member.name}"`)]);
}
