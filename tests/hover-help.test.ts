// Checks what an editor shows for the public API. It reads the built declarations, as a user's editor does.
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { beforeAll, describe, expect, it } from "vitest";

const root = fileURLToPath(new URL("..", import.meta.url));
const entries = {
  "belay-agent": [join(root, "dist/index.d.ts")],
  "belay-agent/testing": [join(root, "dist/testing.d.ts")],
  "belay-agent/server": [join(root, "dist/server.d.ts")],
  "belay-agent/client": [join(root, "dist/client.d.ts")],
};

/** The members of a type are options if the type, or a parameter that takes it, has one of these names. */
const optionsType = /(Options|Config|Settings|Limits)$/;
const optionsParameter = /^(options|config|settings|scenario|query|filter|__\d+)$/;

/** Each `@example` in the sources, by the path of a module that exists only for the compiler. */
function findExamples() {
  const files = ["packages", "apps"]
    .flatMap((group) => readdirSync(join(root, group)).map((name) => join(group, name, "src")))
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((file) => join(folder, file)))
    .filter((file) => /(?<!\.test|\.fixture)\.ts$/.test(file));
  const examples = new Map();
  for (const file of files) {
    const text = readFileSync(join(root, file), "utf8");
    for (const { 1: body, index } of text.matchAll(/\* @example\b(.*?)(?=\* @example\b|\*\/)/gs)) {
      const code = /^```ts\n(.*?)^```/ms.exec(body.replace(/^ *\* ?/gm, ""))?.[1];
      const place = `${file}:${text.slice(0, index).split("\n").length}`;
      examples.set(join(root, `tests/example-${examples.size}.mts`).replaceAll("\\", "/"), { place, code });
    }
  }
  return examples;
}

function compile(examples) {
  const options = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2023,
    lib: ["lib.es2023.d.ts", "lib.es2024.string.d.ts"],
    types: ["node"],
    typeRoots: [join(root, "node_modules/@types")],
    paths: entries,
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => (examples.has(path) ? (examples.get(path).code ?? "") : ts.sys.readFile(path));
  return ts.createProgram([...Object.values(entries).flat(), ...examples.keys()], options, host);
}

/** Follows every type that the entry points export or reach, and gives what it has checked and what lacks help. */
function checkHelp(program) {
  const checker = program.getTypeChecker();
  const checked = new Set();
  const gaps = new Set();
  const visited = { options: new Set(), others: new Set(), signatures: new Set() };
  const isOurs = (node) => node !== undefined && !node.getSourceFile().fileName.includes("/node_modules/");
  const signaturesOf = (type) =>
    [...type.getCallSignatures(), ...type.getConstructSignatures()].filter(({ declaration }) => isOurs(declaration));

  function isFirstVisit(thing, areOptions) {
    const seen = areOptions ? visited.options : visited.others;
    return !seen.has(thing) && seen.add(thing);
  }

  /** An editor shows the comment of a name, or else that of the function which it names. */
  function expectHelp(symbol, type, name, { needsExample = false } = {}) {
    const owners = [symbol, ...signaturesOf(type).filter(({ declaration }) => !ts.isFunctionTypeNode(declaration))];
    const [node] = symbol.declarations;
    const file = node.getSourceFile();
    const place = `${relative(root, file.fileName)}:${file.getLineAndCharacterOfPosition(node.getStart()).line + 1}`;
    checked.add(name);
    if (!owners.some((owner) => owner.getDocumentationComment(checker).length > 0))
      gaps.add(`${place} ${symbol.name} has no doc comment`);
    if (needsExample && !owners.some((owner) => owner.getJsDocTags(checker).some((tag) => tag.name === "example")))
      gaps.add(`${place} ${symbol.name} has no @example`);
  }

  function visitType(type, areOptions) {
    if (!isFirstVisit(type, areOptions)) return;
    if (type.isUnionOrIntersection()) for (const member of type.types) visitType(member, areOptions);
    if (type.isTypeParameter() && type.getConstraint()) visitType(type.getConstraint(), areOptions);
    if (!(type.flags & ts.TypeFlags.Object)) return;
    const declaration = type.symbol?.declarations?.[0];
    const isBuiltIn = declaration && program.isSourceFileDefaultLibrary(declaration.getSourceFile());
    if (type.objectFlags & ts.ObjectFlags.Reference && (isBuiltIn || checker.isTupleType(type)))
      for (const argument of checker.getTypeArguments(type)) visitType(argument, false);
    for (const index of checker.getIndexInfosOfType(type)) visitType(index.type, false);
    for (const signature of signaturesOf(type)) visitSignature(signature);
    for (const member of type.getProperties()) visitMember(member, areOptions);
  }

  function visitSignature(signature) {
    if (visited.signatures.has(signature.declaration)) return;
    visited.signatures.add(signature.declaration);
    for (const parameter of signature.parameters)
      visitType(checker.getTypeOfSymbol(parameter), optionsParameter.test(parameter.name));
    visitType(signature.getReturnType(), false);
  }

  function visitMember(member, areOptions) {
    const node = member.declarations?.[0];
    if (!isOurs(node) || !isFirstVisit(node, areOptions)) return;
    const isHidden = ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier;
    const type = checker.getNonNullableType(checker.getTypeOfSymbol(member));
    if (isHidden || /^(#|__[#@])/.test(member.name) || type.flags & ts.TypeFlags.Never) return;
    const owner = ts.findAncestor(
      node.parent,
      (one) => ts.isTypeAliasDeclaration(one) || ts.isInterfaceDeclaration(one) || ts.isFunctionLike(one),
    );
    const isOption = areOptions || (owner && !ts.isFunctionLike(owner) && optionsType.test(owner.name.text));
    if (isOption || signaturesOf(type).length > 0) expectHelp(member, type, `${owner?.name?.text}.${member.name}`);
    visitType(type, false);
  }

  function visitExport(symbol) {
    if (!isOurs(symbol.declarations?.[0])) return;
    if (symbol.flags & ts.SymbolFlags.Type) visitType(checker.getDeclaredTypeOfSymbol(symbol), false);
    if (!(symbol.flags & ts.SymbolFlags.Value)) return;
    const type = checker.getTypeOfSymbol(symbol);
    expectHelp(symbol, type, symbol.name, { needsExample: signaturesOf(type).length > 0 });
    // The members of an exported object, such as `guards`, are public functions too.
    for (const member of type.getProperties().filter(({ declarations }) => isOurs(declarations?.[0]))) {
      const inner = checker.getTypeOfSymbol(member);
      expectHelp(member, inner, `${symbol.name}.${member.name}`, { needsExample: signaturesOf(inner).length > 0 });
    }
    visitType(type, false);
  }

  for (const [entry] of Object.values(entries))
    for (const symbol of checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry))))
      visitExport(symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
  return { checked: [...checked], gaps: [...gaps].sort((a, b) => a.localeCompare(b, "en", { numeric: true })) };
}

describe("hover help", () => {
  let examples: Map<string, { place: string; code?: string }>;
  let program: ts.Program;
  beforeAll(() => {
    examples = findExamples();
    program = compile(examples);
  });

  it("describes each public function, method and option, and gives each function an example", () => {
    const { checked, gaps } = checkHelp(program);
    const samples = [
      "agent",
      "guards.personalData",
      "ScopedMemory.search",
      "createApp",
      "scriptedModel",
      "Store.append",
      "Limits.steps",
    ];
    expect(checked).toEqual(expect.arrayContaining(samples));
    expect(gaps.join("\n")).toBe("");
  });

  it("has examples that compile", () => {
    const problems = [...examples].flatMap(([path, { place, code }]) => {
      if (!code?.includes('from "belay-agent')) return [`${place} needs a \`\`\`ts block that imports belay-agent`];
      const file = program.getSourceFile(path);
      return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map(
        ({ messageText }) => `${place} ${ts.flattenDiagnosticMessageText(messageText, " ")}`,
      );
    });
    expect(examples.size).toBeGreaterThan(0);
    expect(problems.join("\n")).toBe("");
  });
});
