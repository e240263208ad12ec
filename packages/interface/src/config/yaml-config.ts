import { dirname, resolve } from "node:path";
import { BelayError, isRecord, messageOf, type Tool } from "@agent/contracts";
import { readTextFile } from "@agent/infra";
import { builtins } from "../builtins.ts";
import { isTool } from "../options/agent-options.ts";
import { credentialsOfModels } from "./credentials.ts";
import { importModule } from "./import-module.ts";
import { interpolate } from "./variables.ts";

/** Reads belay.yaml into the shape of `createRuntime`'s options. Whether that shape is right is checked afterwards. */
export async function readYamlConfig(path: string, profile: string, only?: readonly string[]): Promise<unknown> {
  const document = withoutBlanks(await parse(path));
  if (!isRecord(document)) {
    throw new BelayError(
      "invalid_config",
      `${path} has no options. It needs at least "agents:"; belay init writes an example.`,
    );
  }
  const { agents, profiles, ...rest } = document;
  const isNeeded = (key: string): boolean =>
    !only || only.includes(key) || !/^(agents|model|memory|providers)$/.test(key);
  const needed = (options: object): object =>
    Object.fromEntries(Object.entries(options).filter(([key]) => isNeeded(key)));
  const config = interpolate({ ...needed(rest), agents: only ? [] : asList(agents) }, path) as Record<string, unknown>;
  // What is left out still has credentials to keep out of memories.
  if (only?.includes("memory")) {
    config.secrets = [config.secrets ?? [], credentialsOfModels(interpolate(document, path, ""))].flat();
  }
  if (Array.isArray(config.agents)) {
    for (const agent of config.agents.filter(isRecord)) {
      if (agent.tools !== undefined) agent.tools = await importTools([agent.tools].flat(), path);
    }
  }
  if (!isRecord(profiles)) return { ...config, profiles };

  const filled = Object.entries(profiles).map(([name, options]) => {
    try {
      return [
        name,
        interpolate(
          only && isRecord(options) ? needed({ store: options.store, memory: options.memory }) : options,
          path,
        ),
      ];
    } catch (error) {
      // Production's variables need not be set on a laptop.
      if (name === (config.profile ?? profile)) throw error;
      return [name, {}];
    }
  });
  return { ...config, profiles: Object.fromEntries(filled) };
}

async function parse(path: string): Promise<unknown> {
  const { parseAllDocuments, LineCounter } = await import("yaml");
  const lineCounter = new LineCounter();
  const text = readTextFile(path, "config file");
  // Without prettyErrors, which would quote the line, and a key with it.
  const all = parseAllDocuments(text, { lineCounter, prettyErrors: false, merge: true });
  const refuse = (why: string): BelayError => new BelayError("invalid_config", `${path}${why}`);
  const [problem] = all.flatMap((document) => [...document.errors, ...document.warnings]);
  if (problem) {
    const { line, col } = lineCounter.linePos(problem.pos[0]);
    const hint = hintFor(text);

    throw refuse(`, line ${line}, column ${col}: ${problem.message.split(/: /)[0]}. ${hint}`);
  }
  let values: unknown[];
  try {
    values = all.map((document) => document.toJS()).filter((value) => value !== null);
  } catch (error) {
    throw refuse(`: ${messageOf(error)}. Check its anchors, and quote text that starts with *.`);
  }
  if (values.length > 1) throw refuse(' holds several documents. Remove the "---" between them.');
  return values[0];
}

/** The usual causes, which a parser's message does not name. */
function hintFor(text: string): string {
  if (text.startsWith("```")) return "Remove the ``` lines around it.";
  if (/^ *\t/m.test(text)) return "Indent with spaces.";
  if (/^ *[\u00a0\u3000]|:[\u00a0\u3000]/m.test(text))
    return "Replace its no-break or full-width spaces with plain ones.";
  return 'Check the indentation, and quote text that holds ": ".';
}

/** A key with nothing after it, as when its items are commented out, is left unset. A vendor's parameters and a schema stay as they are. */
function withoutBlanks(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutBlanks);
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).filter(([key, item]) => item !== null || Object.hasOwn(builtins, key));
  return Object.fromEntries(
    entries.map(([key, item]) => [key, /^(extraParams|schema|output)$/.test(key) ? item : withoutBlanks(item)]),
  );
}

/** Agents may be listed, or keyed by name. */
function asList(agents: unknown): unknown {
  if (!isRecord(agents) || !Object.values(agents).every(isRecord)) return agents;
  return Object.entries(agents).map(([name, options]) => ({ name, ...(options as object) }));
}

/** `./tools.ts` is every tool that the module exports, and `./tools.ts#refund` one export. */
async function importTools(references: unknown[], configPath: string): Promise<unknown[]> {
  const tools = new Set<unknown>();
  for (const reference of references) {
    const refuse = (why: string): BelayError => new BelayError("invalid_config", `${configPath}: ${why}`);
    const builtin = builtinTool(reference);
    if (builtin) {
      tools.add(builtin);
      continue;
    }
    const [, file, name] = /^(.+\.[cm]?[jt]s)(?:#([^#/]+))?$/.exec(String(reference)) ?? [];
    if (file === undefined)
      throw refuse(
        "name each tool by its module, as in ./tools.ts or ./tools.ts#refund, or a built-in one: askPerson.",
      );
    const module = await importModule(resolve(dirname(configPath), file.replaceAll("\\", "/")), "tool module");
    const found = (name === undefined ? Object.values(module) : [module[name]]).flat().filter(isTool);
    if (found.length === 0) {
      const exported = Object.keys(module).join(", ") || "nothing";
      throw refuse(`${reference} is no tool. Export one made with tool(). The module exports: ${exported}.`);
    }
    // Node lists a module's exports by name and jiti as written, and the order is part of every request.
    if (name === undefined) found.sort((a, b) => (a.name < b.name ? -1 : 1));
    for (const tool of found) tools.add(tool);
  }
  return [...tools];
}

/** `askPerson`, or `askPerson:` with its options below it. */
function builtinTool(reference: unknown): Tool | undefined {
  const entries = isRecord(reference) ? Object.entries(reference) : [[String(reference), undefined] as const];
  const [name = "", options] = entries[0] ?? [];
  if (entries.length !== 1 || !Object.hasOwn(builtins, name)) return undefined;
  return builtins[name as keyof typeof builtins]((options ?? undefined) as never);
}
