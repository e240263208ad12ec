export { type Bounded, type Settled, withDeadline } from "./deadline.ts";
export { type LogOptions, logLevels, pinoLogger, safeLogger } from "./logging/logger.ts";
export { knownSecrets, secretsInEnv } from "./secrets/known-secrets.ts";
export { parseEnvFile } from "./settings/env-file.ts";
export { decodeText, readTextFile } from "./settings/text-file.ts";
export { memoryStore } from "./stores/memory-store.ts";
export { sqliteStore } from "./stores/sqlite-store.ts";
export { timerDispatcher } from "./timer-dispatcher.ts";
