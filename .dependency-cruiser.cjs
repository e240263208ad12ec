// The layers, and which may import which. docs/architecture.md gives the reasons.
const within = (...names) => `^packages/(${names.join("|")})/`;
const capabilities = "capability-[^/]+";
const tests = "[.](test|fixture)[.]";

/**
 * The rules that keep a package's folders in one order. `places` are paths under its `src/`, from top to bottom: folders,
 * which end in a slash, and single files. Each may import only itself and the places after it.
 *
 * A folder that is not listed is an error. A file directly under `src/` that is not listed is an entry point, which may
 * import every place and which no place may import. Tests and fixtures may import anything.
 */
function inOrder(name, places) {
  const src = `^packages/${name}/src/`;
  const paths = places.map((place) => src + place.replaceAll(".", "[.]"));
  const unlisted = { path: `${src}[^/]+/`, pathNot: [...paths, tests] };
  return Object.fromEntries([
    ...places.map((place, at) => [
      `${name}-${place.replace(/\/$/, "")}-imports-down`,
      { from: { path: paths[at], pathNot: tests }, to: { path: src, pathNot: paths.slice(at) } },
    ]),
    [`${name}-folder-is-listed`, { from: unlisted, to: {} }],
    [`${name}-imported-folder-is-listed`, { from: { pathNot: tests }, to: unlisted }],
  ]);
}

const forbidden = {
  "contracts-import-no-layer": {
    from: { path: within("contracts") },
    to: { path: "^(packages/(?!contracts/)|apps/)" },
  },
  "contracts-do-no-io": { from: { path: within("contracts") }, to: { dependencyTypes: ["core"] } },
  "infra-imports-down": {
    from: { path: within("infra") },
    to: { path: "^(packages|apps)/", pathNot: within("infra", "contracts") },
  },
  "capabilities-import-down": {
    from: { path: within(capabilities) },
    to: { path: "^(packages|apps)/", pathNot: within(capabilities, "infra", "contracts") },
  },
  "capabilities-stay-apart": {
    from: { path: within(capabilities) },
    to: { path: within(capabilities), pathNot: "^packages/$1/" },
  },
  "orchestration-knows-ports-only": {
    from: { path: within("orchestration") },
    to: { path: "^(packages|apps)/", pathNot: within("orchestration", "contracts") },
  },
  ...inOrder("orchestration", [
    "evaluation/",
    "patterns/",
    "engine/",
    "replay/",
    "views/",
    "driver/",
    "journal/",
    "machine/",
    "kinds/",
    "features/",
    "core/",
  ]),
  "kinds-stay-apart": {
    from: { path: "^packages/orchestration/src/kinds/([^/]+)/", pathNot: tests },
    to: { path: "^packages/orchestration/src/kinds/", pathNot: "/kinds/$1/" },
  },
  "interface-imports-down": { from: { path: within("interface") }, to: { path: "^apps/" } },
  ...inOrder("interface", [
    "testing/",
    "eval/",
    "config/",
    "patterns.ts",
    "flow.ts",
    "agent.ts",
    "hosted.ts",
    "runtime.ts",
    "recordings/",
    "wiring/",
    "evaluators/",
    "flows/",
    "run-schemas/",
    "guards/",
    "memory/",
    "options/",
  ]),
  "apps-use-the-interface": {
    from: { path: "^apps/" },
    to: { path: "^packages/", pathNot: within("interface", "contracts") },
  },
  "apps-stay-apart": {
    from: { path: "^apps/(?!cli/)([^/]+)/" },
    to: { path: "^apps/", pathNot: "^apps/$1/" },
  },
  "cli-starts-only-the-server": {
    from: { path: "^apps/cli/" },
    to: { path: "^apps/", pathNot: "^apps/(cli|server)/" },
  },
  "test-kit-is-for-tests": {
    from: { path: "^(packages|apps)/", pathNot: "\\.(test|fixture)\\.tsx?$" },
    to: { path: "^tooling/test-kit/" },
  },
  "test-kit-knows-ports-only": {
    from: { path: "^tooling/test-kit/" },
    to: { path: "^(packages|apps)/", pathNot: within("contracts") },
  },
  // A package's `exports` guard imports by name, so a relative path is the only way past them.
  "entry-points-only": {
    from: { path: "^((?:packages|apps)/[^/]+)/" },
    to: { pathNot: "^$1/", dependencyTypes: ["local"], dependencyTypesNot: ["aliased"] },
  },
  "no-cycles": { from: {}, to: { circular: true } },
  // An upward import by name does not resolve, because the package does not depend on it. Without this it would pass.
  "no-unresolvable": { from: {}, to: { couldNotResolve: true } },
  // The bundle holds every layer.
  "no-bundle": { from: {}, to: { path: "^(dist/|belay-agent)" } },
};

module.exports = {
  forbidden: Object.entries(forbidden).map(([name, rule]) => ({ name, severity: "error", ...rule })),
  options: {
    doNotFollow: { path: ["node_modules", "(^|/)dist/"] },
    // Imports of types count too.
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ["exports"],
      conditionNames: ["belay-source", "import", "node", "default"],
    },
  },
};
