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
import type { ToolCall } from "./connection.ts";
import type { McpSettings } from "./settings.ts";

type Definition = Record<string, unknown> & { name: string };
type Entry = { signature: string; tool: Tool };

/** Sends a call of `tool` to the server. */
export type Call = (tool: Tool, call: ToolCall) => Promise<unknown>;

/** Turns an MCP server's tool definitions into `Tool`s. A tool that cannot be used is left out, with one warning. */
export class Catalog {
  readonly #settings: McpSettings;
  readonly #call: Call;
  readonly #logger: Logger | undefined;
  readonly #warned = new Set<string>();
  #entries = new Map<string, Entry>();
  /** The name of every tool that the server lists, including those that `include` and `exclude` filter out. */
  offered: readonly string[] = [];

  constructor(settings: McpSettings, call: Call, logger: Logger | undefined) {
    this.#settings = settings;
    this.#call = call;
    this.#logger = logger;
  }

  list(): Tool[] {
    return [...this.#entries.values()].map((entry) => entry.tool);
  }

  async update(listed: readonly unknown[], instructions?: string): Promise<void> {
    const { include, exclude, prefix, trusted } = this.#settings;
    // Instructions go into the system prompt, where a stranger's text would have the authority of the agent's author.
    const sourceInstructions = trusted ? instructions?.trim() : undefined;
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
        entries.set(name, await this.#entryFor(name, definition, sourceInstructions));
      } catch (error) {
        this.#warn(definition.name, messageOf(error));
      }
    }
    this.#entries = entries;
    this.offered = named.map(({ name }) => name);
  }

  async #entryFor(name: string, definition: Definition, sourceInstructions?: string): Promise<Entry> {
    if (isRecord(definition.execution) && definition.execution.taskSupport === "required") {
      throw new Error("it runs only as a task, which is not supported");
    }
    // MCP Apps marks the tools that are for a page's buttons, and must be kept from the model.
    const visibility: unknown = Object(definition._meta).ui?.visibility;
    if (Array.isArray(visibility) && !visibility.includes("model")) throw new Error("it is not meant for a model");
    const texts = [definition.description, definition.title, Object(definition.annotations).title];
    const description: string = texts.find((text) => typeof text === "string" && text !== "") ?? "";
    const input = schemaOf(definition.inputSchema ?? {});
    const effect = effectOf(definition.annotations);
    const signature = canonicalJson({ name: definition.name, description, input, effect, sourceInstructions });
    const known = this.#entries.get(name);
    if (known?.signature === signature) return known;

    const { timeoutMs, totalTimeoutMs, trusted } = this.#settings;
    const { visible: shown } = this.#settings;
    const visible = typeof shown === "boolean" ? shown : shown.includes(definition.name);
    const execute: Tool["execute"] = (value, { signal, restartTimeout }) =>
      this.#call(made, { name: definition.name, inputSchema: input, input: value, signal, onProgress: restartTimeout });
    // The effect is the version, so that a call that was prepared as a read cannot run once the tool has become a write.
    const options = { name, description, input, effect, version: effect, timeoutMs, untrusted: !trusted, execute };
    const made: Tool = { ...tool(options), totalTimeoutMs, sourceInstructions, visible };
    // Validating once compiles the schema, which throws if the schema cannot be used.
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
  return { type: "object", ...given } as JsonSchema;
}

function effectOf(annotations: unknown): Effect {
  if (!isRecord(annotations)) return "write";
  if (annotations.readOnlyHint === true) return "read";
  return annotations.idempotentHint === true ? "idempotent" : "write";
}
