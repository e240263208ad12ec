import type * as LlamaCpp from "node-llama-cpp";
import { expect, it, vi } from "vitest";
import { startEngine } from "./engine.ts";

it("gives the install command when the engine is missing", async () => {
  const missing = new Error("Cannot find package 'node-llama-cpp' imported from /app/index.js");
  await expect(startEngine(() => Promise.reject(missing))).rejects.toMatchObject({
    code: "model_unavailable",
    message: expect.stringMatching(/not installed\. Run: npm install node-llama-cpp@3\.21\.1\n/),
  });
});

it("reports a platform without a binary, and never builds one", async () => {
  const getLlama = vi.fn().mockRejectedValue(new Error("NoBinaryFoundError"));
  const api = { getLlama, LlamaLogLevel: {} } as unknown as typeof LlamaCpp;
  await expect(startEngine(async () => api)).rejects.toThrow(`prebuilt binary for ${process.platform}`);
  expect(getLlama).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ build: "never", skipDownload: true }));
});
