import { credentialsIn } from "@agent/capability-llm";
import { isRecord } from "@agent/contracts";

/**
 * The credentials of every model that a config names. A command that builds no model needs them, to keep them out of
 * what it writes. The config need not be valid.
 */
export function credentialsOfModels(config: unknown): string[] {
  if (!isRecord(config)) return [];
  const each = (group: unknown): unknown[] => (typeof group === "object" && group ? Object.values(group) : []);
  // A `{ credential }` holds only a name.
  const text = (value: unknown): string => (isRecord(value) ? "" : String(value ?? ""));
  const own = [config.model, each(config.providers)]
    .flat()
    .filter(isRecord)
    .flatMap(({ apiKey, baseUrl, headers }) =>
      credentialsIn({
        apiKey: text(apiKey),
        baseUrl: text(baseUrl),
        headers: Object.fromEntries(Object.entries(headers ?? {}).map(([name, value]) => [name, text(value)])),
      }),
    );
  const guarded = [...each(config.middleware), ...each(config.evaluators)].flatMap(each);
  const within = [...guarded, config.context, ...each(config.agents), ...each(config.profiles)];
  return [...own, ...within.flatMap(credentialsOfModels)].filter(Boolean);
}
