// Whether calls answer a question, by the rules of BFCL's AST check for Python.
// An answer lists the accepted values of each argument, and "" among them means that it may be left out.
import { isDeepStrictEqual } from "node:util";
import { toolName } from "./request.mjs";

const kinds = { integer: "number", float: "number", tuple: "array", dict: "object", any: "string" };
const declaredKind = ({ type }) => kinds[type] ?? type;
const kindOf = (value) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);

const plain = (text) =>
  text
    .toLowerCase()
    .replace(/[ ,./\-_*^]/g, "")
    .replaceAll("'", '"');

/** Loose about a string's case, spaces and some punctuation, but not about those of a string inside the value. */
const same = (value, option) =>
  typeof value === "string" && typeof option === "string"
    ? plain(value) === plain(option)
    : isDeepStrictEqual(value, option);

/** The "" of an optional list also stands for an empty one. */
const sameList = (list, option, sameItem) =>
  Array.isArray(option)
    ? list.length === option.length && list.every((item, at) => sameItem(item, option[at]))
    : option === "" && list.length === 0;

const sameFields = (value, fields, accepts = (name) => fields[name].some((option) => same(value[name], option))) =>
  kindOf(value) === "object" &&
  kindOf(fields) === "object" &&
  Object.keys(value).every((name) => Object.hasOwn(fields, name) && accepts(name)) &&
  Object.keys(fields).every((name) => Object.hasOwn(value, name) || fields[name].includes(""));

function isAccepted(value, options, schema) {
  const declared = declaredKind(schema);
  const example = options.find((option) => option !== "");
  const answered = example === undefined ? declared : kindOf(example);
  if (![declared, answered].includes(kindOf(value))) return false;
  // An answer of another type than the schema's, such as a variable's name, must be given exactly.
  if (answered !== declared) return options.some((option) => isDeepStrictEqual(value, option));
  if (declared === "object") return options.some((option) => sameFields(value, option));
  if (declared !== "array") return options.some((option) => same(value, option));
  const sameItem = schema.items?.type === "dict" ? sameFields : same;
  return options.some((option) => sameList(value, option, sameItem));
}

function matches({ name, input }, answer, functions) {
  const [[wanted, fields]] = Object.entries(answer);
  const { properties, required = [] } = functions.find((declared) => declared.name === wanted).parameters;
  const accepts = (field) =>
    Object.hasOwn(properties, field) && isAccepted(input[field], fields[field], properties[field]);
  return (
    name === toolName(wanted) &&
    sameFields(input, fields, accepts) &&
    required.every((field) => Object.hasOwn(input, field))
  );
}

/** There must be one call for each answer, in any order. Each answer takes the first free call that matches it. */
export function isCorrect({ functions, accepted }, calls) {
  const free = [...calls];
  for (const answer of accepted) {
    const at = free.findIndex((call) => matches(call, answer, functions));
    if (at < 0) return false;
    free.splice(at, 1);
  }
  return free.length === 0;
}
