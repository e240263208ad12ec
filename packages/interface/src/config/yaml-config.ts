import { BelayError, isRecord, messageOf } from "@agent/contracts";
import { readTextFile } from "@agent/infra";
import { credentialsOfModels } from "../options/credentials.ts";
import { interpolate } from "../options/variables.ts";
import { isBuiltIn, withReferences } from "./references.ts";
import { withPattern } from "./yaml-patterns.ts";

/**
 * How much of a config is needed. With `only`, agents and everything about models are left out, except the options
 * that it names. With `offline`, keys and URLs need not be set.
 */
export type Reading = { only?: readonly string[]; offline?: boolean };

/** Reads belay.yaml into the shape of `createRuntime`'s options. Whether that shape is right is checked afterwards. */
export async function readYamlConfig(path: string, profile: string, { only, offline }: Reading = {}): Promise<unknown> {
  const document = withoutBlanks(await parse(path));
  if (!isRecord(document)) {
    throw new BelayError(
      "invalid_config",
      `${path} has no options. It needs at least "agents:"; belay init writes an example.`,
    );
  }
  const { agents, profiles, ...rest } = document;
  const isNeeded = (key: string): boolean =>
    !only ||
    only.includes(key) ||
    !/^(agents|model|memory|providers|credentials|middleware|permissions|observers|server)$/.test(key);
  const needed = (options: object): object =>
    Object.fromEntries(Object.entries(options).filter(([key]) => isNeeded(key)));
  const fill = (options: unknown): unknown => interpolate(options, path, { offline });
  const config = fill({ ...needed(rest), agents: only ? [] : asList(agents) }) as Record<string, unknown>;
  // The models that are left out still have credentials, which must be kept out of memories.
  if (only?.includes("memory")) {
    config.secrets = [config.secrets ?? [], credentialsOfModels(interpolate(document, path, { unset: "" }))].flat();
  }
  for (const options of [config, config.agents].flat().filter(isRecord)) await withReferences(options, path);
  if (Array.isArray(config.agents)) config.agents = config.agents.map((entry) => withPattern(entry, path));
  if (!isRecord(profiles)) return { ...config, profiles };

  const filled = Object.entries(profiles).map(([name, options]) => {
    try {
      const wanted = only && isRecord(options) ? needed({ store: options.store, memory: options.memory }) : options;
      return [name, fill(wanted)];
    } catch (error) {
      // Only the chosen profile's variables must be set. Production's, for example, need not be on a laptop.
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
  // prettyErrors is off because it quotes the faulty line, which may hold an API key.
  const all = parseAllDocuments(text, { lineCounter, prettyErrors: false, merge: true });
  const refuse = (why: string): BelayError => new BelayError("invalid_config", `${path}${why}`);
  const [problem] = all.flatMap((document) => [...document.errors, ...document.warnings]);
  if (problem) {
    const { line, col } = lineCounter.linePos(problem.pos[0]);
    throw refuse(`, line ${line}, column ${col}: ${problem.message.split(/: /)[0]}. ${hintFor(text)}`);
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

/** Advice on the usual causes of a YAML error, which the parser's message does not name. */
function hintFor(text: string): string {
  if (text.startsWith("```")) return "Remove the ``` lines around it.";
  if (/^ *\t/m.test(text)) return "Indent with spaces.";
  if (/^ *[\u00a0\u3000]|:[\u00a0\u3000]/m.test(text))
    return "Replace its no-break or full-width spaces with plain ones.";
  return 'Check the indentation, and quote text that holds ": ".';
}

/**
 * Drops each key that has no value, as when its items are commented out. Three things are kept as they are: the bare
 * name of a built-in, free-form data such as a schema, and a `scope` or a `user`, since a key or a permission's
 * condition would reach further without one.
 */
function withoutBlanks(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutBlanks);
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).filter(
    ([key, item]) => item !== null || isBuiltIn(key) || /^(scope|user)$/.test(key),
  );
  return Object.fromEntries(
    entries.map(([key, item]) => [
      key,
      /^(extraParams|schema|output|input|data|user)$/.test(key) ? item : withoutBlanks(item),
    ]),
  );
}

/** Agents may be listed, or keyed by name. */
function asList(agents: unknown): unknown {
  if (!isRecord(agents) || !Object.values(agents).every(isRecord)) return agents;
  return Object.entries(agents).map(([name, options]) => ({ name, ...(options as object) }));
}
