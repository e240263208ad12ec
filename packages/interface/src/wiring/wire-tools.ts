import { toolRegistry } from "@agent/capability-tools";
import { BelayError, type Host, type OpenTools, type Tool, type ToolRegistry, type ToolSource } from "@agent/contracts";
import { type AgentOptions, isToolSource, type ToolEntry } from "../options/agent-options.ts";

/** A runtime's tool sources. Each is opened once, however many agents have it. */
export class Sources {
  readonly host: Host;
  readonly #opening = new Map<ToolSource, Promise<OpenTools>>();

  readonly #retired = new Set<Promise<OpenTools>>();
  #asked = new Set<ToolSource>();

  constructor(host: Host) {
    this.host = host;
  }

  open(source: ToolSource): Promise<OpenTools> {
    this.#asked.add(source);
    const opening = this.#opening.get(source) ?? source.open(this.host);
    this.#opening.set(source, opening);
    opening.catch(() => this.#opening.delete(source));
    return opening;
  }

  /**
   * For wiring that replaces all that went before. The sources that it does not ask for are closed once its `unused` has
   * resolved. If it fails, those that it opened are.
   */
  async replacing(wire: () => Promise<{ unused: Promise<unknown> }>): Promise<void> {
    const before = new Set(this.#opening.keys());
    this.#asked = new Set();
    try {
      const { unused } = await wire();
      void this.#retire((source) => !this.#asked.has(source), unused);
    } catch (error) {
      await this.#retire((source) => !before.has(source));
      throw error;
    }
  }

  close(): Promise<void> {
    return this.#end([...this.#take(() => true), ...this.#retired]);
  }

  async #retire(isOld: (source: ToolSource) => boolean, unused?: Promise<unknown>): Promise<void> {
    const old = this.#take(isOld);
    for (const opening of old) this.#retired.add(opening);
    await unused;
    await this.#end(old.filter((opening) => this.#retired.has(opening)));
  }

  #take(isChosen: (source: ToolSource) => boolean): Promise<OpenTools>[] {
    const chosen = [...this.#opening].filter(([source]) => isChosen(source));
    for (const [source] of chosen) this.#opening.delete(source);
    return chosen.map(([, opening]) => opening);
  }

  async #end(all: readonly Promise<OpenTools>[]): Promise<void> {
    await Promise.allSettled(all.map(async (opening) => (await opening).close()));
    for (const opening of all) this.#retired.delete(opening);
  }
}

/** All of one agent's tools: its own, those of its sources as they are now, and Belay's. */
export class AgentTools implements Pick<ToolRegistry, "get" | "list"> {
  readonly #agent: string;
  readonly #sources: Sources;
  readonly #own: ToolRegistry;
  readonly #opened = new Set<OpenTools>();
  readonly #ours: Ours;

  private constructor(agent: string, own: ToolRegistry, sources: Sources, ours: Ours) {
    this.#agent = agent;
    this.#own = own;
    this.#sources = sources;
    this.#ours = ours;
  }

  static async of({ name, tools = [] }: AgentOptions, sources: Sources, ours: Ours): Promise<AgentTools> {
    const all = new AgentTools(name, "get" in tools ? tools : toolRegistry([]), sources, ours);
    all.#assertFree(all.#own.list(), []);
    for (const tool of all.#own.list()) await tool.load?.(sources.host);
    if (!("get" in tools)) await all.add(tools);
    return all;
  }

  /** All or nothing. */
  async add(entries: readonly ToolEntry[]): Promise<void> {
    const given = entries.flat();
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
