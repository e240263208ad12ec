import { BelayError, isRecord, isSameJson, type Json } from "@agent/contracts";
import { asJson } from "../options/as-json.ts";
import { type Declared, misfit } from "./declared.ts";

// A run's children, and the agents that it is handed to, all get its data. So the data must fit the schema of each.

/**
 * The data to store with a run: all that the schemas give back, defaults included. Where they differ, the run's own
 * schema counts. Without an `own` schema, no field that was given is dropped.
 */
export async function fittedData(
  data: Json | undefined,
  own: Declared | undefined,
  members: readonly Declared[],
): Promise<Json | undefined> {
  let fitted = own ? undefined : data;
  for (const schema of own ? [...members, own] : members) fitted = merged(fitted, await parsed(data, schema));
  return fitted;
}

/** Throws unless data that has been stored already is what these schemas promise. */
export async function assertFitted(data: Json | undefined, schemas: readonly Declared[], flow: string): Promise<void> {
  for (const schema of schemas) {
    if (isSameJson(await fittedData(data, undefined, [schema]), data)) continue;
    const message = `The data schema of "${schema.owner}" would change the run's data, which is already stored. List it in the agents of flow "${flow}".`;
    throw new BelayError("invalid_config", message);
  }
}

/** Data that is absent counts as an empty object, unless the schema accepts its absence. */
async function parsed(data: Json | undefined, schema: Declared): Promise<Json | undefined> {
  const absent = data === undefined && schema.hasOwnCode ? await schema.validate(undefined) : undefined;
  const checked = absent?.ok ? absent : await schema.validate(data === undefined ? {} : structuredClone(data));
  if (!checked.ok) throw misfit("The run's data", schema, checked.problems);
  return checked.value === undefined
    ? undefined
    : asJson(checked.value, `The data from the schema of "${schema.owner}"`);
}

function merged(earlier: Json | undefined, later: Json | undefined): Json | undefined {
  if (later === undefined) return earlier;
  if (!isRecord(earlier) || !isRecord(later)) return later;
  const fields = new Map(Object.entries(earlier));
  for (const [key, value] of Object.entries(later)) fields.set(key, merged(fields.get(key), value) as Json);
  return Object.fromEntries(fields);
}
