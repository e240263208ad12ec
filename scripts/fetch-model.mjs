// Downloads and converts the small model of the tests. Three test files would otherwise each do so at the same time.
import "./one-core.mjs";
import { agent } from "../dist/index.js";

const model = "local/HuggingFaceTB/SmolLM2-135M-Instruct";
await agent({ name: "a", model, settings: { maxOutputTokens: 1 } }).run("Hi");
