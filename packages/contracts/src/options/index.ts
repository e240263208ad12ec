// Helpers for checking what a user wrote in code or YAML. They have an entry point of their own, `@agent/contracts/options`,
// so that the main entry point, which the Studio bundles, does not load zod.
export * from "./check.ts";
export * from "./credential.ts";
export * from "./fields.ts";
export * from "./list-of.ts";
