import { isRecord, type JsonSchema, mapSubschemas, referredTo } from "@agent/contracts";
import { unicodePattern } from "./unicode-pattern.ts";

// Schemas come from OpenAPI documents, old drafts and other languages' serialisers. Each repair here respells one of
// their habits as standard JSON Schema, which both the validator and the model's vendor accept. A schema that needs no
// repair must stay as it is, because approvals are bound to it.

type Node = Record<string, unknown>;

/** Repairs `root` in place, at every depth. */
export function repairSchema(root: Node): void {
  const nodes = nodesOf(root);
  const dialect = String(root.$schema);
  for (const node of nodes) if (typeof node.$ref === "string") node.$ref = afterNullable(node.$ref, root);
  for (const node of nodes) {
    repairEmptyValues(node);
    repairType(node);
    repairRequired(node);
    repairBound(node, "exclusiveMinimum", "minimum");
    repairBound(node, "exclusiveMaximum", "maximum");
    repairPatterns(node);
    repairNullable(node);
    repairId(node, dialect, node === root);
    // With `$async`, ajv would return a promise, and every input would look valid.
    delete node.$async;
    if ("examples" in node && !Array.isArray(node.examples)) node.examples = [node.examples];
  }
}

/** Every schema in the document, each before its parts. References can lead anywhere, as to `#/components/schemas`. */
function nodesOf(root: Node): Set<Node> {
  const nodes = new Set([root]);
  for (const node of nodes) {
    mapSubschemas(node, (inner) => {
      nodes.add(inner);
      return inner;
    });
    const target = typeof node.$ref === "string" && referredTo(node.$ref, root);
    if (isRecord(target)) nodes.add(target);
  }
  return nodes;
}

const takesNames = /^(properties|patternProperties|dependent(Schemas|Required)|dependencies|\$defs|definitions)$/;
const takesSchema = /^(items|not|if|then|else|contains|propertyNames|(additional|unevaluated)(Items|Properties))$/;
const isEmptyList = (value: unknown): boolean => Array.isArray(value) && value.length === 0;

/** PHP writes an empty object as `[]`, and Go writes a keyword that is not set as `null`. */
function repairEmptyValues(node: Node): void {
  for (const [keyword, value] of Object.entries(node)) {
    if (value === null && keyword !== "const" && keyword !== "default") delete node[keyword];
    else if (isEmptyList(value) && (takesNames.test(keyword) || takesSchema.test(keyword))) node[keyword] = {};
    else if (isRecord(value) && takesNames.test(keyword) && !/^dependen(tRequired|cies)$/.test(keyword)) {
      for (const name of Object.keys(value)) if (isEmptyList(value[name])) value[name] = {};
    }
  }
}

const pythonTypes = new Map([
  ["dict", "object"],
  ["list", "array"],
  ["tuple", "array"],
  ["float", "number"],
  ["int", "integer"],
  ["str", "string"],
  ["bool", "boolean"],
]);

/** Python has names of its own for the types, and Gemini's schemas write them in capitals. */
function repairType(node: Node): void {
  const given = [node.type].flat();
  if (!given.every((name) => typeof name === "string")) return;
  const types = given.map((name) => pythonTypes.get(name.toLowerCase()) ?? name.toLowerCase());
  if (types.includes("any")) delete node.type;
  else node.type = Array.isArray(node.type) ? [...new Set(types)] : types[0];
}

/** Draft 3 writes `required: true` on the field itself. Later drafts list each name once, on the object. */
function repairRequired(node: Node): void {
  const { required, properties } = node;
  if (typeof required === "boolean" || (isRecord(required) && Object.keys(required).length === 0)) delete node.required;
  const fields = Object.entries(isRecord(properties) ? properties : {});
  const marked = fields.filter(([, field]) => isRecord(field) && field.required === true).map(([name]) => name);
  if (Array.isArray(required)) node.required = [...new Set([...required, ...marked])];
  else if (marked.length > 0) node.required ??= marked;
}

/** In draft 4 and OpenAPI 3.0, `exclusiveMinimum: true` makes `minimum` exclusive. */
function repairBound(node: Node, exclusive: string, inclusive: string): void {
  if (node[exclusive] === true && inclusive in node) {
    node[exclusive] = node[inclusive];
    delete node[inclusive];
  } else if (typeof node[exclusive] === "boolean") delete node[exclusive];
}

function repairPatterns(node: Node): void {
  if (typeof node.pattern === "string") node.pattern = unicodePattern(node.pattern);
  if (!isRecord(node.patternProperties)) return;
  const entries = Object.entries(node.patternProperties);
  node.patternProperties = Object.fromEntries(entries.map(([pattern, inner]) => [unicodePattern(pattern), inner]));
}

function repairId(node: Node, dialect: string, isRoot: boolean): void {
  // Only drafts 3 and 4 give `id` a meaning. ajv refuses it in any draft.
  if (/draft-0[34]/.test(dialect) && typeof node.id === "string") node.$id = node.id;
  delete node.id;
  if (isRoot || !("$id" in node && "$ref" in node)) return;
  // Up to draft 7, an id beside a reference does not count. In later drafts it does, but it overflows ajv's stack.
  if (/draft-0\d/.test(dialect)) delete node.$id;
  else {
    node.allOf = [node.allOf ?? [], { $ref: node.$ref }].flat();
    delete node.$ref;
  }
}

/** The keywords, apart from `type` and `enum`, that can refuse null. All others apply to one type only. */
const canRefuseNull = ["$ref", "const", "allOf", "anyOf", "oneOf", "not", "if", "then", "else"];

/** OpenAPI's `nullable: true` allows null, whatever stands beside it. ajv applies it only to `type`. */
function repairNullable(node: Node): void {
  const isNullable = node.nullable === true;
  if (node.type === undefined) delete node.nullable;
  if (!isNullable) return;
  if (Array.isArray(node.enum) && !node.enum.includes(null)) node.enum.push(null);
  const moved = canRefuseNull.filter((keyword) => keyword in node);
  if (moved.length === 0) return;
  const otherwise = Object.fromEntries(moved.map((keyword) => [keyword, node[keyword]]));
  for (const keyword of moved) delete node[keyword];
  node.anyOf = [otherwise, { type: "null" }];
}

/** Where a reference must point once `repairNullable` has moved the keywords on its way. */
function afterNullable(reference: string, root: JsonSchema): string {
  return reference.replace(/\/([^/]+)/g, (step, keyword: string, at: number) => {
    const holder = canRefuseNull.includes(keyword) && referredTo(reference.slice(0, at), root);
    return isRecord(holder) && holder.nullable === true ? `/anyOf/0${step}` : step;
  });
}
