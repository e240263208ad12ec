import { expect, it } from "vitest";
import { presets } from "./presets.ts";
import { quirksFor } from "./quirks.ts";

// From the model tables of @ai-sdk/anthropic 4.0.119.
it.each([
  ["claude-haiku-4-5-20251001", "unless-thinking", "unless-thinking", "schema-with-tools"],
  ["claude-sonnet-4-20250514", "unless-thinking", "unless-thinking", "none"],
  ["claude-opus-4-7", "no", "unless-thinking", "schema-with-tools"],
  ["claude-fable-5", "no", "unless-thinking", "schema-with-tools"],
  ["claude-haiku-5-5", "no", "unless-thinking", "schema-with-tools"],
  ["claude-fable-5-1", "no", "no", "schema-with-tools"],
  ["claude-sonnet-5-5", "no", "no", "schema-with-tools"],
])("knows what %s takes", (id, temperature, forcedChoice, structuredOutput) => {
  const { quirks, models } = presets.anthropic;
  expect(quirksFor(id, quirks, models)).toMatchObject({ temperature, forcedChoice, structuredOutput });
});
