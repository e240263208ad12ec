import { credentialsIn } from "@agent/capability-llm";
import { isRecord } from "@agent/contracts";

/**
 * The credentials of every model that a config names. A command that builds no model needs them, to keep them out of
 * what it writes. The config need not be valid.
 */
export function credentialsOfModels(config: unknown): string[] {
  if (!isRecord(config)) return [];
  const each = (group: unknown): unknown[] => (typeof group === "object" && group ? Object.values(group) : []);
  const own = [config.model, each(config.providers)]
    .flat()
    .filter(isRecord)
    .flatMap(({ apiKey, baseUrl, headers }) =>
      credentialsIn({
        apiKey: String(apiKey ?? ""),
        baseUrl: String(baseUrl ?? ""),
        headers: Object.fromEntries(Object.entries(headers ?? {}).map(([name, value]) => [name, String(value)])),
      }),
    );
  const guarded = [...each(config.middleware), ...each(config.evaluators)].flatMap(each);
  const within = [...guarded, config.context, ...each(config.agents), ...each(config.profiles)];
  return [...own, ...within.flatMap(credentialsOfModels)].filter(Boolean);
}
