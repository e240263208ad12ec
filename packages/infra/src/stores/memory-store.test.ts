import { describe, it } from "vitest";
import { describeStore } from "./describe-store.ts";
import { memoryStore } from "./memory-store.ts";

describeStore("memory", memoryStore, { describe, it });
