// Node resolves a package from the importing file, so a benchmark reaches this folder's packages through here.
export { createOpenAICompatible } from "@ai-sdk/openai-compatible";
export { generateText, isStepCount, jsonSchema, streamText, tool } from "ai";
export { Ajv } from "ajv";
