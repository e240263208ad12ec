export { describeStore, type TestRunner } from "./stores/describe-store.ts";
