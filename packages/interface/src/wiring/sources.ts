import type { Host, OpenTools, ToolSource } from "@agent/contracts";
import { withoutAsyncContext } from "@agent/orchestration";

/** A runtime's tool sources. Each is opened once, however many agents and callers use it. */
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
    const opening = this.#opening.get(source) ?? withoutAsyncContext(() => source.open(this.host));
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
