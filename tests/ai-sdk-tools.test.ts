// A project that brings its tools from the AI SDK, and its schemas from zod 3.
import { realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { compiler, launch, project, root } from "./project.fixture.ts";

const tools = `import { jsonSchema, tool, type ToolSet } from "ai";
import { z } from "zod";

export const weather = tool({ inputSchema: z.object({ city: z.string() }), execute: ({ city }) => "Sun in " + city });
export const refund = tool({ inputSchema: jsonSchema<{ cents: number }>({ type: "object" }), needsApproval: true, execute: ({ cents }) => cents });
export const all: ToolSet = { weather, refund };
`;

const main = `import { tool as aiTool } from "ai";
import { agent, builtins, createRuntime, loadConfig, tool } from "belay-agent";
import { scriptedModel } from "belay-agent/testing";
import { z } from "zod";
import { z as early } from "zod-3-early";
import { all, refund, weather } from "./tools.js";

const own = tool({ name: "own", description: "", input: early.object({ n: early.number() }), execute: ({ n }) => n.toFixed() });
// @ts-expect-error The input has its schema's type.
tool({ name: "own", description: "", input: z.object({ n: z.number() }), execute: ({ n }) => n.length });
const get = aiTool({ inputSchema: z.object({}), execute: () => "got" });

const model = scriptedModel([{ calls: [{ name: "weather", input: { city: "Oslo" } }, { name: "refund", input: { cents: 5 } }] }]);
const helper = agent({ name: "helper", model, tools: { get, list: get, parameters: get, own, off: undefined } });
const mixed = agent({
  name: "mixed",
  model,
  workers: [helper],
  handoffs: [helper],
  tools: [
    { weather: { ...weather, effect: "read" }, refund },
    { inline: aiTool({ inputSchema: z.object({ n: z.number() }), execute: ({ n }) => n.toFixed() }) },
    builtins.calculator(),
  ],
});
const typed = agent({ name: "typed", model: scriptedModel(['{"n":1}']), tools: all, output: early.object({ n: early.number() }) });

const runtime = await createRuntime({ agents: [mixed] });
await runtime.register("mixed", { get });
const outcome = await (await runtime.start("mixed", "Go")).outcome();
await runtime.close();

function refusal(make: () => unknown): string | undefined {
  try {
    make();
  } catch (error) {
    return String(error);
  }
}

const namesIn = (list: unknown) => (list as { name: string }[]).map(({ name }) => name);
console.log(JSON.stringify({
  offered: namesIn(model.requests[0]?.tools),
  waitsFor: outcome.status === "paused" && outcome.interrupts.map(({ kind }) => kind),
  output: (await typed.run("Go")).output.n.toFixed(),
  yaml: (await loadConfig()).agents.map((one) => "tools" in one && namesIn(one.tools)),
  refusals: [
    // @ts-expect-error It has no name.
    refusal(() => agent({ name: "a", model, tools: [weather] })),
    // @ts-expect-error There is no such effect.
    refusal(() => agent({ name: "a", model, tools: { weather: { ...weather, effect: "harmless" } } })),
    refusal(() => agent({ name: "a", model, tools: { other: own } })),
  ],
}));
`;

it("takes the AI SDK's tools and zod 3's schemas, in types, in code and in YAML", async () => {
  const compilerOptions = {
    strict: true,
    exactOptionalPropertyTypes: true,
    module: "nodenext",
    types: ["node"],
    skipLibCheck: true,
  };
  const { folder } = project({
    "package.json": '{ "type": "module" }',
    "tsconfig.json": JSON.stringify({ compilerOptions }),
    "tools.ts": tools,
    "main.ts": main,
    "belay.yaml": `agents:
  - { name: a, model: auto, tools: [./tools.js] }
  - { name: b, model: auto, tools: ["./tools.js#weather"] }
  - { name: c, model: auto, tools: ["./tools.js#all"] }`,
  });
  symlinkSync(join(root, "node_modules/@types"), join(folder, "node_modules/@types"), "junction");
  for (const [name, installed] of Object.entries({ ai: "ai", zod: "zod-3", "zod-3-early": "zod-3-early" })) {
    const target = realpathSync(join(root, "packages/capability-tools/node_modules", installed));
    symlinkSync(target, join(folder, "node_modules", name), "junction");
  }
  expect(await launch(process.execPath, [compiler], { cwd: folder })).toMatchObject({ code: 0, stdout: "" });
  const { stdout, stderr } = await launch(process.execPath, ["main.js"], { cwd: folder });
  expect(stderr).toBe("");
  expect(JSON.parse(stdout)).toEqual({
    offered: expect.arrayContaining(["weather", "refund", "inline", "calculator", "helper", "get"]),
    waitsFor: ["approval"],
    output: "1",
    yaml: [["refund", "weather"], ["weather"], ["weather", "refund"]],
    refusals: [
      expect.stringContaining("tools[0]: a tool of the AI SDK has no name"),
      expect.stringContaining('Tool "weather" is not valid: effect'),
      expect.stringContaining('"own" is given under the name "other"'),
    ],
  });
});
