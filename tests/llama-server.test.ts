// llama.cpp's own server, with a real model. BELAY_LLAMA_SERVER names the program, which has llama-quantize beside it.
import { execFile, spawn } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, beforeEach, describe, expect, it, vi } from "vitest";
import { agent, tool, z } from "../dist/index.js";
import { cacheFolder } from "../packages/capability-llm/src/local/hub/cache.ts";

const program = process.env.BELAY_LLAMA_SERVER;
const repo = "HuggingFaceTB/SmolLM2-135M-Instruct";
const minutes = 60_000;

// The model's own template has no tools, and the server would silently drop them.
const template = `{%- if tools %}<|im_start|>system
Tools: {{ tools | tojson }}<|im_end|>
{% endif %}
{%- for message in messages %}<|im_start|>{{ "user" if message.role == "tool" else message.role }}
{{ message.content or "" }}
{%- for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}
{%- if add_generation_prompt %}<|im_start|>assistant
{% endif %}`;

/** A model this small copies what it has seen. */
const solved = (orderId) => [
  { role: "user", content: `Where is order ${orderId}?` },
  {
    role: "assistant",
    content: [{ type: "call", id: `c${orderId}`, name: "lookup_order", arguments: `{"orderId": ${orderId}}` }],
  },
  {
    role: "tool",
    content: [
      {
        type: "result",
        callId: `c${orderId}`,
        name: "lookup_order",
        content: [{ type: "text", text: `Order ${orderId} arrives on Monday.` }],
      },
    ],
  },
  { role: "assistant", content: `Order ${orderId} arrives on Monday.` },
];
const conversation = [...solved(3), ...solved(12), { role: "user", content: "Where is order 7?" }];

describe.skipIf(!program)("llama.cpp's server", { timeout: 3 * minutes }, () => {
  const folder = mkdtempSync(join(tmpdir(), "belay-llama-"));
  let server: ReturnType<typeof spawn> | undefined;
  let baseUrl: string | undefined;
  let unavailable: string | undefined;

  beforeAll(async () => {
    // The local provider downloads and converts it.
    const failure = await agent({ name: "a", model: `local/${repo}`, settings: { maxOutputTokens: 1 } })
      .run("Hi")
      .then(
        () => undefined,
        (error) => error,
      );
    if (failure?.code === "model_unavailable") unavailable = failure.message;
    if (unavailable) return;
    const models = join(cacheFolder(process.env), repo);
    const file = join(
      models,
      readdirSync(models).find((name) => name.endsWith(".gguf")),
    );
    writeFileSync(join(folder, "chat.jinja"), template);
    // conda-forge's build has no instructions for 16-bit floats. The same weights in 32 bits run about twice as fast.
    const widened = join(folder, "f32.gguf");
    await promisify(execFile)(join(dirname(program), "llama-quantize"), [file, widened, "F32", "1"]);
    const flags = [
      ["--host", "127.0.0.1", "--port", "0", "--offline", "--api-key", "server-key-1"],
      ["--model", widened, "--cache-type-k", "f32", "--cache-type-v", "f32", "--flash-attn", "off"],
      ["--ctx-size", "1024", "--parallel", "1", "--threads", "1"],
      ["--jinja", "--chat-template-file", join(folder, "chat.jinja")],
    ];
    server = spawn(program, flags.flat());
    let log = "";
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (text) => {
        log += text;
      });
    }
    await vi.waitFor(() => expect(log).toMatch(/listening on http/), { timeout: minutes });
    baseUrl = `${/listening on (http\S+)/.exec(log)[1]}/v1`;
  }, 30 * minutes);

  beforeEach((context) => context.skip(unavailable !== undefined, unavailable));

  afterAll(() => {
    server?.kill("SIGKILL");
    rmSync(folder, { recursive: true });
  });

  function support(config, options) {
    const asked = [];
    const lookup = tool({
      name: "lookup_order",
      description: "Look up where an order is.",
      input: z.object({ orderId: z.int() }),
      effect: "read",
      execute: ({ orderId }) => asked.push(orderId) && `Order ${orderId} arrives on Friday.`,
    });
    const model = { provider: "llamacpp", id: "smol", baseUrl, apiKey: "server-key-1", ...config };
    return {
      asked,
      ...agent({ name: "a", model, tools: [lookup], settings: { temperature: 0, maxOutputTokens: 60 }, ...options }),
    };
  }

  it.each([
    ["Chat Completions", { parser: "native" }],
    ["Chat Completions without streaming", { parser: "native", stream: false }],
    ["Responses", { parser: "native", protocol: "responses" }],
    ["Anthropic Messages", { parser: "native", protocol: "anthropic" }],
    ["ReAct", { parser: "react" }],
  ])("calls a tool and answers from its result over %s", async (_, config) => {
    const { run, asked } = support(config);
    const { output, usage } = await run(conversation);
    expect([asked, output, usage.inputTokens > 200]).toEqual([[7], expect.stringContaining("Friday"), true]);
  });

  it.each(["required", { name: "lookup_order" }])("is held to the tool choice %j", async (toolChoice) => {
    const { run, asked } = support({}, { settings: { toolChoice, temperature: 0, maxOutputTokens: 60 } });
    await run(conversation);
    expect(asked).toEqual([7]);
  });

  it("keeps an answer to its schema", async () => {
    const { run } = support({}, { tools: [], output: z.object({ orderId: z.int(), mood: z.enum(["calm", "angry"]) }) });
    expect(await run("Where is order 7?")).toMatchObject({
      output: { orderId: expect.any(Number) },
      usage: { modelCalls: 1 },
    });
  });

  it("keeps to a schema whose bounds are too large for its grammar", async () => {
    const output = z.object({
      mood: z.enum(["calm", "angry"]),
      // The list stays empty, since a model this small would never end a free text.
      notes: z.array(z.string().max(2_000)).max(0),
    });
    const outcome = await support({}, { tools: [], output }).run("Where is order 7?");
    expect(outcome).toMatchObject({ output: { mood: expect.any(String) }, usage: { modelCalls: 1 } });
  });

  it("has its refusals classified", async () => {
    await expect(support({ apiKey: "wrong" }).run("Hi")).rejects.toMatchObject({ code: "auth_failed" });
    await expect(support().run("word ".repeat(2_000))).rejects.toMatchObject({ code: "context_overflow" });
  });
});
