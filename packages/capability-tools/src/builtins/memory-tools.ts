import { type LongTermMemory, type Memory, type Tool, ToolError } from "@agent/contracts";
import * as z from "zod";
import { tool } from "../tool.ts";
import { type MemoryOwner, runMemory } from "./run-memory.ts";

// The tools for long-term memory.

const fact = z.object({
  text: z.string().trim().min(1).max(1_000).describe("One fact, as a sentence that stands alone."),
  importance: z.number().min(0).max(1).optional().describe("From 0 to 1. Default: 0.5."),
  replaces: z.array(z.string()).max(50).optional().describe("The ids of memories that this contradicts."),
});

/** The schema of the answer that a model gives when it extracts facts from a conversation. */
export const factsSchema = z.object({ facts: z.array(fact).max(100) });

/** Shows memories to a model, one on each line. */
function linesOf(memories: readonly Memory[]): string {
  const lineOf = ({ id, text, source, createdAt }: Memory): string =>
    `- ${id} (${source ?? createdAt.slice(0, 10)}): ${text.replace(/\s+/g, " ")}`;
  return memories.map(lineOf).join("\n");
}

/** The tools `remember`, `recall` and `forget`, which an agent with memory is offered. */
export function memoryTools(memory: LongTermMemory, per: MemoryOwner = "user"): Tool[] {
  return [
    tool({
      name: "remember",
      description:
        "Store one fact for later conversations with this user: who they are, what they prefer, or what was agreed. Not for passing details or credentials. If it contradicts a memory, give that one's id in replaces, or use the same key.",
      input: fact.extend({
        key: z
          .string()
          .trim()
          .max(200)
          .optional()
          .describe('What it is about, such as "home city". It replaces the fact with the same key.'),
      }),
      effect: "idempotent",
      async execute({ key, ...given }, context) {
        const own = runMemory(memory, per, context);
        const [stored] = await own.store([{ ...given, key: key?.toLowerCase() || undefined }]);
        const near = await own.peek(given.text, 4);
        const others = near.filter(({ id, source }) => id !== stored?.id && source === undefined);
        const check = `\nIf it contradicts one of these, forget that one:\n${linesOf(others)}`;
        return `Remembered as ${stored?.id}.${others.length > 0 ? check : ""}`;
      },
    }),
    tool({
      name: "recall",
      description:
        "Search what is remembered from earlier conversations with this user, and from their documents. Use it before asking for something that they may have told you. Each line has a memory's id, its source or date, and its text.",
      input: z.object({
        query: z.string().min(1).max(1_000).describe("Words that the memory would hold."),
        limit: z.int().min(1).max(15).optional(),
      }),
      effect: "read",
      execute: async ({ query, limit = 5 }, context) =>
        linesOf(await runMemory(memory, per, context).recall(query, limit)) || "Nothing was found.",
    }),
    tool({
      name: "forget",
      description:
        "Delete one memory, by the id that recall gave. Use it when the user asks you to, or when the memory is wrong.",
      input: z.object({ id: z.string() }),
      effect: "idempotent",
      async execute({ id }, context) {
        if ((await runMemory(memory, per, context).remove(id.trim())) > 0) return "Forgotten.";
        throw new ToolError("There is no memory with that id, or none any more. Find it with recall.");
      },
    }),
  ];
}

/**
 * Look-ups that the runtime makes by itself, for recall at the start of a run and for consolidation. No model is
 * offered them.
 */
export function memoryTasks(memory: LongTermMemory, per: MemoryOwner = "user"): Tool[] {
  const task = { description: "", effect: "idempotent" } as const;
  return [
    tool({
      ...task,
      name: "search",
      input: z.object({ query: z.string(), limit: z.int() }),
      execute: async ({ query, limit }, context) => linesOf(await runMemory(memory, per, context).recall(query, limit)),
    }),
    tool({
      ...task,
      name: "related",
      input: z.object({ text: z.string() }),
      async execute({ text }, context) {
        const own = runMemory(memory, per, context);
        // A contradiction need not share a word with what it contradicts, so the newest facts are shown too.
        const found = await own.peek(text, 40);
        const newest = await own.newest(200);
        const facts = [...found, ...newest].filter(({ source }) => source === undefined);
        return linesOf([...new Map(facts.map((one) => [one.id, one])).values()].slice(0, 80));
      },
    }),
    tool({
      ...task,
      name: "save",
      input: factsSchema,
      execute: ({ facts }, context) => runMemory(memory, per, context).store(facts),
    }),
  ];
}
