// What this repository's apps need beyond the public API. Users cannot import it.
export { localIdFrom } from "@agent/capability-llm";
export { jsonIn, parseExact, readReply } from "@agent/capability-tools";
export { version } from "@agent/contracts";
export { check, identifier, listOf } from "@agent/contracts/options";
export {
  attachmentOrNote,
  copySqlite,
  decodeText,
  isPostgresAddress,
  knownSecrets,
  readTextFile,
  secretsInEnv,
  sqlitePath,
  withoutPassword,
} from "@agent/infra";
export { aboutStoredRun, isOutage, stateChanges } from "@agent/orchestration";
export type { Report, Summary, TaskResult } from "@agent/orchestration/evaluation";
export { assertShared, compared, passRate, percent, summaryOf } from "@agent/orchestration/evaluation";
export { configPathOf, loadOfflineConfig, loadStoreConfig } from "./config/load-config.ts";
export { Reloader } from "./config/reloader.ts";
export { readDataset } from "./eval/dataset/read-dataset.ts";
export { readBaseline } from "./eval/read-baseline.ts";
export { runEval } from "./eval/run-eval.ts";
export { warnOfTrustedData } from "./guards/trusted-data.ts";
export { type Hosted, hostRuntime } from "./hosted.ts";
export { readDocuments } from "./memory/documents.ts";
export { longestInput } from "./options/as-json.ts";
export { answerFilter, interruptFilter } from "./options/inbox-options.ts";
export { ageMs } from "./options/moment.ts";
export { prepareOptions } from "./options/prepare-options.ts";
export type { ServerOptions } from "./options/server-options.ts";
export { userSchema } from "./options/user.ts";
export { checkRecording } from "./recordings/check-recording.ts";
export { readRecordingFile, recordingText } from "./recordings/read-recording.ts";
export { type NamedKind, type Owner, suffixesOf } from "./wiring/namespaces.ts";
export { standIn } from "./wiring/offline-factory.ts";
