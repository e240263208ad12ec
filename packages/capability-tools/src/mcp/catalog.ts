import {
  canonicalJson,
  type Effect,
  isRecord,
  type JsonSchema,
  type Logger,
  messageOf,
  type Tool,
} from "@agent/contracts";
import { tool, toToolName } from "../tool.ts";
import type { McpSettings } from "./settings.ts";

type Definition = Record<string, unknown> & { name: string };
type Entry = { signature: string; tool: Tool };

/** `name` is the server's own for `tool`. */
export type Call = (tool: Tool, name: string, input: unknown, signal: AbortSignal) => Promise<unknown>;

/** A server's tools as Belay's. One that cannot be used is left out, with one warning. */
export class Catalog {
  readonly #settings: McpSettings;
  readonly #call: Call;
  readonly #logger: Logger | undefined;
  readonly #warned = new Set<string>();
  #entries = new Map<string, Entry>();
  #offered: string[] = [];

  constructor(settings: McpSettings, call: Call, logger: Logger | undefined) {
    this.#settings = settings;
    this.#call = call;
    this.#logger = logger;
  }

  /** Every name that the server lists, chosen or not. */
  get offered(): readonly string[] {
    return this.#offered;
  }

  list(): Tool[] {
    return [...this.#entries.values()].map((entry) => entry.tool);
  }

  async update(listed: readonly unknown[]): Promise<void> {
    const { include, exclude, prefix } = this.#settings;
    const named = listed.filter((item): item is Definition => isRecord(item) && typeof item.name === "string");
    if (named.length < listed.length) this.#warn("", "it has no name");
    const chosen = named.filter(({ name }) => (include?.includes(name) ?? true) && !exclude.includes(name));
    const exact = new Set(chosen.map(({ name }) => prefix + name));
    const entries = new Map<string, Entry>();
    for (const definition of chosen) {
      const wanted = prefix + definition.name;
      const name = toToolName(wanted);
      try {
        if (entries.has(name) || (name !== wanted && exact.has(name))) throw new Error(`another is named "${name}"`);
        entries.set(name, await this.#entryFor(name, definition));
      } catch (error) {
        this.#warn(definition.name, messageOf(error));
      }
    }
    this.#entries = entries;
    this.#offered = named.map(({ name }) => name);
  }

  async #entryFor(name: string, definition: Definition): Promise<Entry> {
    if (isRecord(definition.execution) && definition.execution.taskSupport === "required") {
      throw new Error("it runs only as a task, which is not supported");
    }
    const description = [definition.description, definition.title].find((text) => typeof text === "string") ?? "";
    const input = schemaOf(definition.inputSchema ?? {});
    const effect = effectOf(definition.annotations);
    const signature = canonicalJson({ name: definition.name, description, input, effect });
    const known = this.#entries.get(name);
    if (known?.signature === signature) return known;

    const made: Tool = tool({
      name,
      description,
      input,
      effect,
      // So that a call which was prepared as a read cannot run once the tool has become a write.
      version: effect,
      timeoutMs: this.#settings.timeoutMs,
      untrusted: !this.#settings.trusted,
      execute: (value, { signal }) => this.#call(made, definition.name, value, signal),
    });
    // Compiles the schema, and so throws for one that cannot be used.
    await made.validate({});
    return { signature, tool: made };
  }

  #warn(name: string, problem: string): void {
    const key = `${name}\n${problem}`;
    if (this.#warned.has(key)) return;
    this.#warned.add(key);
    this.#logger?.warn({ server: this.#settings.name, tool: name, problem }, "MCP tool was left out");
  }
}

function schemaOf(given: unknown): JsonSchema {
  if (!isRecord(given)) throw new Error("its inputSchema is not an object");
  // With `$async`, ajv would answer with a promise, which reads as a pass.
  const { $async: _, ...schema } = given;
  return { type: "object", ...schema } as JsonSchema;
}

function effectOf(annotations: unknown): Effect {
  if (!isRecord(annotations)) return "write";
  if (annotations.readOnlyHint === true) return "read";
  return annotations.idempotentHint === true ? "idempotent" : "write";
}
