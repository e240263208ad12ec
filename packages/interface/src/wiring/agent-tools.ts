import { toolRegistry } from "@agent/capability-tools";
import {
  BelayError,
  type CredentialOwner,
  type OpenTools,
  type Tool,
  type ToolList,
  type ToolRegistry,
} from "@agent/contracts";
import type { AgentOptions } from "../options/agent-options.ts";
import { isRegistry, isToolSource, type ToolEntry, type ToolRecord, toolsIn } from "../options/tool-entries.ts";
import type { Sources } from "./sources.ts";

/** All of one agent's tools: its own, those of its sources as they are now, and Belay's. */
export class AgentTools implements Pick<ToolRegistry, "get" | "list"> {
  readonly #agent: string;
  readonly #sources: Sources;
  readonly #own: ToolRegistry;
  readonly #opened = new Set<ToolList & Pick<OpenTools, "byOwner">>();
  readonly #ours: Ours;

  private constructor(agent: string, own: ToolRegistry, sources: Sources, ours: Ours) {
    this.#agent = agent;
    this.#own = own;
    this.#sources = sources;
    this.#ours = ours;
  }

  static async of({ name, tools = [] }: AgentOptions, sources: Sources, ours: Ours): Promise<AgentTools> {
    const all = new AgentTools(name, isRegistry(tools) ? tools : toolRegistry([]), sources, ours);
    all.#assertFree(all.#own.list(), []);
    for (const tool of all.#own.list()) await tool.load?.(sources.host);
    if (!isRegistry(tools)) await all.add(tools);
    return all;
  }

  /** All or nothing. */
  async add(entries: readonly ToolEntry[] | ToolRecord): Promise<void> {
    const given = toolsIn(entries);
    const tools = given.filter((entry): entry is Tool => !isToolSource(entry));
    for (const tool of tools) await tool.load?.(this.#sources.host);
    const opened = await Promise.all(given.filter(isToolSource).map((source) => this.#sources.open(source)));
    this.#assertFree([...tools, ...opened.flatMap((source) => source.list())], this.list());
    for (const tool of tools) this.#own.register(tool);
    for (const source of opened) this.#opened.add(source);
  }

  get(name: string): Tool | undefined {
    const { listed, unlisted } = this.#ours;
    return this.#own.get(name) ?? [...listed, ...unlisted, ...this.#served()].find((tool) => tool.name === name);
  }

  list(): readonly Tool[] {
    return [...this.#own.list(), ...this.#served(), ...this.#ours.listed];
  }

  /** Whether a source has tools that it lists only for a scope's and user's own credential. */
  get differByOwner(): boolean {
    for (const { byOwner } of this.#opened) if (byOwner) return true;
    return false;
  }

  /** Whether such a source could list a tool of this name. */
  mayList(name: string): boolean {
    for (const { byOwner } of this.#opened) if (byOwner?.mayList(name)) return true;
    return false;
  }

  /** Whether this is the name of a tool, or could be for some owner. */
  mayHave(name: string): boolean {
    return this.get(name) !== undefined || this.mayList(name);
  }

  /** Whether the tool of this name is `visible`. One that is listed by owner must be so in each source that may list it. */
  shows(name: string): boolean {
    const tool = this.get(name);
    if (tool) return tool.visible === true;
    const sources = [...this.#opened].filter(({ byOwner }) => byOwner?.mayList(name));
    return sources.length > 0 && sources.every(({ byOwner }) => byOwner?.shows(name));
  }

  /** These tools, and those that are listed for this owner. */
  async listedFor(owner: CredentialOwner, signal: AbortSignal): Promise<AgentTools> {
    const listings = [...this.#opened].flatMap(({ byOwner }) => byOwner?.listFor(owner, signal) ?? []);
    return this.with(await Promise.all(listings));
  }

  with(lists: readonly ToolList[]): AgentTools {
    const all = new AgentTools(this.#agent, this.#own, this.#sources, this.#ours);
    for (const source of [...this.#opened, ...lists]) all.#opened.add(source);
    return all;
  }

  isUnlisted(name: string): boolean {
    return this.#ours.unlisted.some((tool) => tool.name === name);
  }

  /** A server can add a tool at any time. It never takes the place of another, so a name that two servers claim is nobody's. */
  #served(): Tool[] {
    const tools = [...this.#opened].flatMap((source) => source.list());
    const counts = new Map<string, number>();
    for (const { name } of tools) counts.set(name, (counts.get(name) ?? 0) + 1);
    return tools.filter(({ name }) => counts.get(name) === 1 && !this.#own.get(name) && !this.#isOurs(name));
  }

  #isOurs(name: string): boolean {
    const { listed, unlisted, reserved } = this.#ours;
    return reserved.includes(name) || [...listed, ...unlisted].some((tool) => tool.name === name);
  }

  #assertFree(tools: readonly Tool[], present: readonly Tool[]): void {
    const taken = new Set(present.map(({ name }) => name));
    for (const { name } of tools) {
      if (this.#isOurs(name)) {
        const message = `Agent "${this.#agent}" has a tool named "${name}", a name that Belay uses. Rename it.`;
        throw new BelayError("invalid_config", message);
      }
      if (taken.has(name)) {
        const message = `Two tools are named "${name}" in agent "${this.#agent}". Rename or remove one of them, or give an MCP server a prefix.`;
        throw new BelayError("invalid_config", message);
      }
      taken.add(name);
    }
  }
}

/** Belay's own tools: those that are always offered, those that can run unoffered, and the names of those that the driver carries out. */
type Ours = { listed: readonly Tool[]; unlisted: readonly Tool[]; reserved: readonly string[] };
