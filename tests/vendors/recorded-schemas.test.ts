// The tools and accepted answers of the Berkeley Function Calling Leaderboard v4 (Apache-2.0).
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { grammarFaults } from "../../packages/capability-llm/src/local/prompt/grammar.fixture.ts";
import { everyVendor, recordings, vendor } from "../../packages/capability-llm/src/vendors/vendors.fixture.ts";
import { isRecord } from "../../packages/contracts/src/index.ts";
import { setUp } from "../../packages/interface/src/harness.fixture.ts";
import { tool } from "../../packages/interface/src/index.ts";

const folder = recordings("bfcl");

function rows(subfolder) {
  return ["simple_python", "parallel", "live_simple"].flatMap((name) =>
    readFileSync(join(folder, subfolder, `${name}.jsonl`), "utf8")
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line)),
  );
}

const toolOf = ({ name, parameters }) =>
  tool({ name, description: name, input: parameters, effect: "read", execute: () => "ok" });

/** Each field has a list of accepted values, where an empty string means that it may be left out. */
function firstAccepted(value) {
  if (Array.isArray(value)) return value.map(firstAccepted);
  if (!isRecord(value)) return value;
  const fields = Object.entries(value).filter(
    ([, options]) => !Array.isArray(options) || (options.length > 0 && !options.includes("")),
  );
  return Object.fromEntries(
    fields.map(([name, options]) => [name, Array.isArray(options) ? firstAccepted(options[0]) : options]),
  );
}

describe.skipIf(!folder)("recorded schemas", () => {
  const questions = folder ? rows(".") : [];
  // Many questions have a tool of one name, so they are offered in groups whose names differ.
  const groups = [];
  for (const made of questions.flatMap((question) => question.function).map(toolOf)) {
    const group = groups.find((tools) => tools.length < 128 && !tools.some(({ name }) => name === made.name));
    if (group) group.push(made);
    else groups.push([made]);
  }

  it.each(everyVendor)("all register, and convert for %s", async (name) => {
    // Without a window, these tools would not fit the one that is assumed for Ollama.
    const fake = await vendor(name, [], { contextWindow: 1_000_000 });
    for (const tools of groups)
      expect((await (await setUp([], { model: fake.model, tools })).run()).status).toBe("done");
    expect([fake.refusals, groups.flat().length]).toEqual([[], 858]);
  });

  it("all have a grammar for a local model", async () => {
    expect(await grammarFaults(groups.flat().map(({ inputSchema }) => inputSchema))).toEqual([]);
  });

  it("run their accepted answers, but for those that break their own schemas", async () => {
    const answers = new Map(rows("possible_answer").map(({ id, ground_truth }) => [id, ground_truth]));
    const fake = await vendor("openai/gpt-6-sol");
    const refused = [];
    for (const { id, function: functions } of questions) {
      const calls = answers
        .get(id)
        .flatMap((call) => Object.entries(call).map(([name, input]) => [name, firstAccepted(input)]));
      fake.steps.push({ calls }, "Done.");
      const { run, runtime } = await setUp([], { model: fake.model, tools: functions.map(toolOf) });
      const { session } = await run();
      if ((await runtime.history(session))[2].content.some(({ isError }) => isError)) refused.push(id);
      await runtime.close();
    }
    // Five let a required field be left out, and one has a list where its schema's enum allows only strings.
    const faulty = [
      "simple_python_17",
      "simple_python_200",
      "parallel_88",
      "live_simple_71-35-0",
      "live_simple_106-63-0",
      "live_simple_112-68-0",
    ];
    expect([fake.refusals, refused]).toEqual([[], faulty]);
  });
});
