import * as z from "zod";

export type ZodSchema = z.core.$ZodType;
type Definition = ZodSchema["_zod"]["def"];

/** The fields of zod's definitions that hold one schema, or a list of them. */
const partFields = [
  "element",
  "items",
  "rest",
  "catchall",
  "keyType",
  "valueType",
  "options",
  "left",
  "right",
  "innerType",
];

/**
 * Copies a zod schema, and lets `replace` change each part of it that reads the input. `replace` gets a part whose own
 * parts are already replaced. Checks, transforms and descriptions carry over.
 *
 * An object's fields and a lazy schema's content are copied on first use, and only once, so a recursive schema gives a
 * finite copy.
 */
export function copyZod(root: ZodSchema, replace: (part: z.core.$ZodTypes) => ZodSchema): ZodSchema {
  const copies = new Map<ZodSchema, ZodSchema>();
  // `describe()` makes a new schema of the same definition, and a recursive schema may call it at every level.
  const definitions = new Map<Definition, Definition>();

  function copy(schema: ZodSchema): ZodSchema {
    const known = copies.get(schema);
    if (known) return known;
    const { def } = schema._zod;
    const parts = definitions.has(def) ? {} : copyParts(schema as z.core.$ZodTypes);
    if (parts && !definitions.has(def)) definitions.set(def, z.util.mergeDefs(def, parts));
    const rebuilt = parts ? z.clone(schema, definitions.get(def)) : schema;
    const result = replace(rebuilt as z.core.$ZodTypes);
    // An id must stay with one schema, so the copy does not get it.
    const { id: _, ...metadata } = z.globalRegistry.get(schema) ?? {};
    if (result !== schema) z.globalRegistry.add(result, { ...z.globalRegistry.get(result), ...metadata });
    copies.set(schema, result);
    return result;
  }

  /** The fields of the definition that hold schemas, with copies in them. Undefined if it has none. */
  function copyParts(schema: z.core.$ZodTypes): object | undefined {
    const { def } = schema._zod;
    // zod keeps the content of a lazy schema in `_cachedInner`, which must not carry over.
    if (def.type === "lazy") return { getter: once(() => copy(def.getter())), _cachedInner: undefined };
    // The second half of a pipe reads what the first gives, which is the input only after `z.preprocess`.
    if (def.type === "pipe")
      return def.in._zod.def.type === "transform" ? { out: copy(def.out) } : { in: copy(def.in) };
    const parts: Record<string, unknown> = {};
    for (const field of partFields) {
      const held: ZodSchema | ZodSchema[] | undefined = Object(def)[field];
      if (held) parts[field] = Array.isArray(held) ? held.map(copy) : copy(held);
    }
    if (def.type === "object") {
      const field = (name: string) => ({ enumerable: true, get: once(() => copy(def.shape[name] as ZodSchema)) });
      const fields = Object.keys(def.shape).map((name) => [name, field(name)]);
      parts.shape = Object.defineProperties({}, Object.fromEntries(fields));
    }
    return Object.keys(parts).length > 0 ? parts : undefined;
  }

  return copy(root);
}

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}
