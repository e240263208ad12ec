export { describeMemory } from "./memory/describe-memory.ts";
export { describeStore } from "./stores/describe-store.ts";
