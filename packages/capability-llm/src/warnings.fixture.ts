import { onTestFinished, vi } from "vitest";

/** The process warnings that are emitted during the rest of the test. */
export function watchWarnings() {
  const warnings = [];
  const spy = vi.spyOn(process, "emitWarning").mockImplementation((warning) => void warnings.push(warning));
  onTestFinished(() => spy.mockRestore());
  return warnings;
}
