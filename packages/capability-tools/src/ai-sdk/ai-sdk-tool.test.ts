import * as ai7 from "ai";
import * as ai4 from "ai-4";
import * as ai5 from "ai-5";
import * as ai6 from "ai-6";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import * as z from "zod";
import * as z3 from "zod-3";
import { toolRegistry } from "../registry.ts";
import { attemptTask } from "../task.fixture.ts";
import { fromAiSdkTool } from "./ai-sdk-tool.ts";

const city = z.object({ city: z.string() });
const oslo = { city: "Oslo" };

async function attempt(action, given, input = oslo) {
  const made = fromAiSdkTool("weather", given);
  await made.load();
  const call = { tool: "weather", arguments: JSON.stringify(input), user: { id: "ann" } };
  const { output, error } = await attemptTask(action, call, { tools: toolRegistry([made]) });
  return output ?? error;
}
const textOf = async (given, input) => (await attempt("execute", given, input)).content[0].text;

function warnings() {
  const spy = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.map(([text]) => text);
}

describe.each([
  [4, ai4, "parameters"],
  [5, ai5, "inputSchema"],
  [6, ai6, "inputSchema"],
  [7, ai7, "inputSchema"],
])("a tool of the AI SDK %i", (_, ai, field) => {
  it.each([
    ["zod 4", city],
    ["zod 3", z3.object({ city: z3.string() })],
    ["jsonSchema()", ai.jsonSchema({ type: "object", properties: { city: { type: "string" } }, required: ["city"] })],
  ])("is a write that is checked by %s", async (_, schema) => {
    const given = ai.tool({ [field]: schema, execute: async ({ city }) => `Sun in ${city}` });
    expect(fromAiSdkTool("weather", given)).toMatchObject({ effect: "write", inputSchema: { required: ["city"] } });
    expect(await textOf(given)).toBe("Sun in Oslo");
    expect(await attempt("execute", given, {})).toMatchObject({ code: "invalid_arguments", noEffect: true });
  });
});

it("takes Belay's options beside the SDK's, and refuses a misspelt one", () => {
  const given = ai7.dynamicTool({ title: "Weather", inputSchema: city, execute: () => "Sun" });
  expect(fromAiSdkTool("weather", { ...given, effect: "read" }).effect).toBe("read");
  expect(() => fromAiSdkTool("weather", { ...given, needApproval: true })).toThrow('no option "needApproval"');
});

it("gives execute the call's id, its signal and Belay's context, and warns if it reads the messages", async () => {
  const warned = warnings();
  const execute = vi.fn(() => "Sun");
  await textOf(ai7.tool({ inputSchema: city, execute }));
  const [, options] = execute.mock.calls[0];
  expect([options.toolCallId, options.abortSignal.aborted, options.experimental_context.user.id]).toEqual([
    "c",
    false,
    "ann",
  ]);
  expect(options.context.idempotencyKey).toBe("k");
  expect(warned()).toEqual([]);
  expect(options.messages).toEqual([]);
  expect(warned()).toEqual([expect.stringContaining("reads messages")]);
});

it("takes a stream's last value for the result", async () => {
  async function* execute() {
    yield "Looking";
    yield "Sun";
    return "Not for the model";
  }
  expect(await textOf({ inputSchema: city, execute })).toBe("Sun");
  expect(await textOf({ inputSchema: city, execute: () => ReadableStream.from(["Looking", "Sun"]) })).toBe("Sun");
});

it.each([
  [true, true],
  [async ({ city }, { context }) => city === "Oslo" && context.user.id === "ann", true],
  [({ city }) => city === "Rome", false],
  [() => undefined, true],
  [(_, { messages }) => messages.some(({ role }) => role === "tool"), true],
])("asks for approval by the tool's rule (%#)", async (needsApproval, asks) => {
  warnings();
  const prepared = await attempt("prepare", ai6.tool({ inputSchema: city, needsApproval, execute() {} }));
  expect(prepared).toMatchObject({ type: "prepared" });
  expect(Boolean(prepared.approval)).toBe(asks);
});

describe("toModelOutput", () => {
  const shown = (toModelOutput, output = { sky: "Sun", secret: 1 }) =>
    attempt("execute", { inputSchema: city, execute: () => output, toModelOutput }).then(({ content }) => content);
  const text = (value) => [{ type: "text", text: value }];

  it("is given what its version of the SDK gives", async () => {
    expect(await shown(({ input, output }) => ({ type: "text", value: `${output.sky} in ${input.city}` }))).toEqual(
      text("Sun in Oslo"),
    );
    expect(await shown(({ sky }) => ({ type: "json", value: { sky } }))).toEqual(text('{"sky":"Sun"}'));
    expect(await shown((sky) => ({ type: "text", value: sky.toUpperCase() }), "Sun")).toEqual(text("SUN"));
    expect(await shown(() => ({ type: "error-json", value: { code: 7 } }))).toEqual(text('Error: {"code":7}'));
  });

  const data = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
  it.each([
    { type: "media", data },
    { type: "image-data", data },
    { type: "file", data: { type: "data", data } },
  ])("shows an image in a $type part", async (part) => {
    const value = [...text("A map"), { ...part, mediaType: "image/png" }];
    expect(await shown(() => ({ type: "content", value }))).toMatchObject([...text("A map"), { type: "image", data }]);
  });

  it("neither fails the call nor shows the whole output when it throws", async () => {
    const [{ text }] = await shown(({ output }) => output.missing.field);
    expect(text).toMatch(/^The call was made.*toModelOutput failed/);
    expect(text).not.toContain("secret");
  });
});

it.each([
  [ai7.tool({ inputSchema: city, outputSchema: z.string() }), /has no execute/],
  [{ type: "provider", id: "anthropic.bash", inputSchema: city, execute() {} }, /provider's own \(anthropic.bash\)/],
  [{ type: "provider-defined", id: "openai.web_search", args: {} }, /provider's own/],
  [ai7.tool({ inputSchema: city, contextSchema: city, execute() {} }), /toolsContext/],
  [ai7.tool({ inputSchema: city, description: () => "Weather", execute() {} }), /toolsContext/],
])("refuses what cannot work (%#)", (given, message) => {
  expect(() => fromAiSdkTool("weather", given)).toThrow(message);
});

it("warns of a field that has no effect", () => {
  const warned = warnings();
  fromAiSdkTool("weather", ai7.tool({ inputSchema: city, onInputAvailable() {}, execute() {} }));
  expect(warned()).toEqual(['Tool "weather" has onInputAvailable, which has no effect in Belay.']);
});
