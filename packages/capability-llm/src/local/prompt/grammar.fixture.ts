import { startEngine } from "../engine.ts";
import { request } from "../request.fixture.ts";
import { constraintFor } from "./call-grammar.ts";

/** The schemas for which llama.cpp refuses the grammar of a call or of an answer, each with its error. */
export async function grammarFaults(schemas) {
  const { llama } = await startEngine();
  const faults = [];
  for (const schema of schemas) {
    for (const parts of [{ tools: [{ name: "t", description: "", inputSchema: schema }] }, { output: schema }]) {
      try {
        // Left recursion is found only when a grammar is first used.
        (await llama.createGrammar({ grammar: constraintFor(request(parts), undefined).grammar }))._testText("{");
      } catch (error) {
        faults.push([JSON.stringify(schema).slice(0, 200), error.message]);
      }
    }
  }
  return faults;
}
