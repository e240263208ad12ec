import type { NextConfig } from "next";

export default {
  output: "standalone",
  // Next would otherwise take the repository around this folder for the app's root.
  outputFileTracingRoot: process.cwd(),
} satisfies NextConfig;
