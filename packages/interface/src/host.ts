// What this repository's apps need beyond the public API. Users cannot import it.
export { parseExact } from "@agent/capability-tools";
export { decodeText, knownSecrets, readTextFile, secretsInEnv } from "@agent/infra";
export { loadStoreConfig } from "./config/load-config.ts";
export { longestInput } from "./options/run-input.ts";
export { version } from "./version.ts";
export { sqlitePath } from "./wiring/open-store.ts";
