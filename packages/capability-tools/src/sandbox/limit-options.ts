import { between } from "@agent/contracts/options";

// The options that `builtins.runCode` and `builtins.shell` share.
export const timeoutOption = between(1, 86_400_000);
export const outputCharsOption = between(1, 10_000_000);
