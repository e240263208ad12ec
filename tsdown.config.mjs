// The installable package: the private @agent/* packages in one bundle, with each library that the root manifest does not
// depend on. Those are the heavy ones, of which little is used, and CommonJS ones, which would fail in an application's ES
// bundle. zod is both: its bundle loads faster, and its types are needed.
import license from "rollup-plugin-license";
import { embedded } from "./scripts/embedded.mjs";

const notices = "dist/LICENSES.txt";

/** Drops the source map of each chunk that holds only libraries, to keep the installed package small. */
const ownSourceMaps = {
  name: "own-source-maps",
  generateBundle(_, files) {
    for (const chunk of Object.values(files)) {
      const map = files[`${chunk.fileName}.map`];
      if (!map || JSON.parse(map.source).sources.some((source) => !source.includes("node_modules/"))) continue;
      delete files[map.fileName];
      chunk.code = chunk.code.replace(/\/\/# sourceMappingURL=\S+\s*$/, "");
    }
  },
};

/** An application may bundle the package as CommonJS, where `import.meta` is empty. */
const requireInCommonJs = {
  name: "require-in-commonjs",
  generateBundle(_, files) {
    for (const chunk of Object.values(files))
      chunk.code &&= chunk.code.replaceAll(
        "createRequire(import.meta.url)",
        "createRequire(import.meta.url ?? __filename)",
      );
  },
};

/** A proxy's agent can import kerberos, which Belay never asks it to. Webpack would warn that it is missing. */
const unusedImports = {
  name: "unused-imports",
  generateBundle(_, files) {
    for (const chunk of Object.values(files))
      chunk.code &&= chunk.code.replaceAll('import("kerberos")', 'import(/* webpackIgnore: true */ "kerberos")');
  },
};

/** Turns a library's `require` of OpenTelemetry's API into an import, which an application's bundler can follow. */
const importedApi = {
  name: "imported-api",
  resolveId: {
    order: "pre",
    handler: (id, _, { kind }) => (id === "@opentelemetry/api" && kind === "require-call" ? "\0api" : undefined),
  },
  load: (id) => (id === "\0api" ? 'export * from "@opentelemetry/api";' : undefined),
};

/** The declarations' printer leaves a member's doc comment on the line of the member before it, where editors miss it. */
const commentsOnOwnLines = {
  name: "comments-on-own-lines",
  generateBundle(_, files) {
    for (const chunk of Object.values(files))
      chunk.code &&= chunk.code.replace(/^( *)(\S.*?[;,]) (?=\/\*\*)/gm, "$1$2\n$1");
  },
};

const common = { platform: "node", target: "node20.19", fixedExtension: false, tsconfig: false, logLevel: "warn" };

export default [
  {
    ...common,
    name: "code",
    entry: {
      index: "packages/interface/src/index.ts",
      testing: "packages/interface/src/testing.ts",
      server: "apps/server/src/index.ts",
      client: "apps/server/src/client.ts",
      belay: "apps/cli/src/belay.ts",
    },
    dts: false,
    sourcemap: true,
    clean: ["dist/chunks", "dist/*.map", "dist/studio"],
    // BullMQ asks for the last four only if it needs them.
    deps: {
      onlyBundle: false,
      alwaysBundle: [/^zod($|\/)/],
      neverBundle: ["ioredis", "redis", "@valkey/valkey-glide", "msgpackr-extract"],
    },
    plugins: [
      license({ thirdParty: { output: notices } }),
      embedded(notices),
      ownSourceMaps,
      requireInCommonJs,
      unusedImports,
      importedApi,
    ],
    // A library's ES build is preferred: the CommonJS of tslib and OpenTelemetry does not survive being split into chunks.
    inputOptions: {
      resolve: {
        conditionNames: ["belay-source", "module", "import", "node", "default"],
        mainFields: ["module", "main"],
      },
    },
    // A stack trace needs only the names of the sources. Their text would add 2 MB.
    outputOptions: { sourcemapExcludeSources: true, chunkFileNames: "chunks/[name]-[hash].js" },
  },
  {
    ...common,
    name: "types",
    entry: {
      "index.d": "packages/interface/dist/index.d.ts",
      "testing.d": "packages/interface/dist/testing.d.ts",
      "server.d": "apps/server/dist/index.d.ts",
      "client.d": "apps/server/dist/client.d.ts",
    },
    dts: { dtsInput: true, emitDtsOnly: true, tsconfig: false },
    clean: ["dist/*.d.ts"],
    plugins: [commentsOnOwnLines],
  },
];
