import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterEach, describe, expect, it, onTestFinished } from "vitest";
import { folderWith, modelServer, sse } from "../harness.fixture.ts";
import { createRuntime, loadConfig } from "../index.ts";
import { loadStoreConfig } from "./load-config.ts";

const original = { ...process.env };
afterEach(() => {
  for (const name of Object.keys(process.env)) if (!(name in original)) delete process.env[name];
});

const toolSource = JSON.stringify(fileURLToPath(new URL("./tools.fixture.ts", import.meta.url)));
const load = (files, profile, name = "belay.yaml") => loadConfig({ path: join(folderWith(files), name), profile });
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

describe.each([
  ["plain", (text) => text],
  ["with a byte-order mark and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["as UTF-16", (text) => utf16(text.replaceAll("\n", "\r\n"))],
])("files saved %s", (_, save) => {
  it("define a whole agent in YAML", async () => {
    const server = await modelServer((_, response) => response.end(sse({ content: "好" }, "stop")));
    const yaml = `agents:
  客服:
    model: { provider: openai-compatible, id: m, baseUrl: "\${TEST_URL}", apiKey: "\${TEST_KEY}" }
    instructions: { file: my prompts/客服.md }
    settings:
      temperature: "0.5"
      maxOutputTokens: \${TEST_CAP:-99}
    limits:
    tools:
      - ./my tools.ts#second
      - ./my tools.ts
`;
    const config = await load({
      "belay.yaml": save(yaml),
      ".env": save(`TEST_URL=${server.model.baseUrl}\nTEST_KEY="k 1"\n`),
      "my prompts/客服.md": save("你是客服。\nSecond line.\n"),
      "my tools.ts": save(`export * from ${toolSource};\n`),
    });
    const runtime = await createRuntime(config);
    onTestFinished(() => runtime.close());
    expect((await (await runtime.start("客服", "hi")).outcome()).output).toBe("好");
    const [{ headers, body }] = server.requests;
    expect(headers.authorization).toBe("Bearer k 1");
    expect(body).toMatchObject({ temperature: 0.5, max_tokens: 99 });
    expect(body.messages[0].content).toBe("你是客服。\nSecond line.");
    expect(body.tools.map((tool) => tool.function.name)).toEqual(["second", "first"]);
  });

  it.each(["belay.config.ts", "belay.config.js", "belay.config.mjs"])("load as %s, after .env", async (name) => {
    const source =
      'export default { agents: [{ name: "客服", model: await Promise.resolve(process.env.TEST_MODEL) }] };\n';
    const { agents } = await load({ [name]: save(source), ".env": save("TEST_MODEL=local\n") }, undefined, name);
    expect(agents).toEqual([{ name: "客服", model: "local" }]);
  });
});

describe("profiles", () => {
  const files = {
    "belay.yaml": `store: sqlite:dev.db
log: { destination: a.log }
agents:
  - { name: a, model: local, instructions: "Say \${price}", limits: { steps: 5, tokens: 9 } }
profiles:
  test: { store: memory }
  production:
    store: sqlite:\${TEST_VOLUME}/prod.db
    log: { level: warn }
    model: deepseek/x
    agents: { a: { limits: { steps: 20 } } }
`,
    ".env.production": "TEST_VOLUME=/data",
  };

  it("are laid over the rest, with their own variables", async () => {
    expect((await load(files, "development")).store).toBe("sqlite:dev.db");
    expect(process.env.NODE_ENV).toBe("test");
    expect((await load(files)).store).toBe("memory");
    expect(await load({ ...files, ".env": "BELAY_PROFILE=production\nTEST_VOLUME=/overridden" })).toMatchObject({
      store: "sqlite:/data/prod.db",
      log: { level: "warn", destination: "a.log" },
      agents: [{ model: "deepseek/x", instructions: `Say \${price}`, limits: { steps: 20, tokens: 9 } }],
    });
  });

  it("must exist when named, and the real environment wins over files", async () => {
    await expect(load(files, "prod")).rejects.toThrow(
      /no profile "prod". The profiles are: development, test, production/,
    );
    process.env.TEST_VOLUME = "/real";
    expect((await load(files, "production")).store).toBe("sqlite:/real/prod.db");
  });
});

it("finds the store without the agents' variables or tools", async () => {
  const baseDir = folderWith({
    "belay.yaml": `store: sqlite:x.db\nagents: [{ name: a, model: "\${TEST_UNSET}", tools: [./absent.ts] }]`,
  });
  expect(await loadStoreConfig({ path: join(baseDir, "belay.yaml") })).toEqual({
    store: "sqlite:x.db",
    secrets: [],
    baseDir,
  });
});

const withAgent = (line) => `agents:\n  - name: a\n    model: local\n    ${line}\n`;

it.each([
  ["", /has no options/],
  ["agent: []", /there is no option "agent". Did you mean "agents"/],
  [withAgent("limits: { step: 3 }"), /agents\[0\].limits: there is no option "step". Did you mean "steps"/],
  [`${withAgent("")}log: { level: loud }`, /log.level: this must be one of: debug, info/],
  [`${withAgent("")}profiles: { production: { stor: x } }`, /profiles.production: there is no option "stor"/],
  [`${withAgent("")}profiles: { production: { agents: { b: {} } } }`, /changes an agent "b" that does not exist/],
  [withAgent("apiKey: sk-secret: x"), /belay.yaml, line 4, column \d+: (?!.*sk-secret)/],
  ["store:\u00a0memory\nagents: []", /Replace its no-break/],
  [`${withAgent("")}concurrency: { providers: { grok: 1 } }`, /concurrency.providers names "grok"/],
  [withAgent("name: b"), /line 4.*unique/],
  ["agents:\n\t- name: a", /Indent with spaces/],
  [withAgent(`settings: { temperature: "\${TEST_UNSET}" }`), /uses TEST_UNSET, which is not set/],
  [withAgent("tools: [refund]"), /name each tool by its module/],
  [withAgent("tools: [./absent.ts]"), /tool module .*absent.ts does not exist/],
  [withAgent("tools: [./ok.ts#third]"), /is no tool.*exports: first, second/],
  [withAgent("tools: [./broken.ts]"), /broken.ts could not be loaded: ParseError/],
  [withAgent("instructions: { file: absent.md }"), /instructions file .*absent.md does not exist/],
  ["agents: [{ name: a, model: gpt }]", /"gpt" does not name a model/],
  ["agents: [{ name: a, model: opnai/x }]", /names no known provider. Use one of: .*openai/],
  ["agents: [{ name: a, model: local }, { name: a, model: local }]", /Two agents are named "a"/],
  [
    `${withAgent("")}store: mysql://u:hunter2@db`,
    /^The store must be "memory", "sqlite:<path>" or "postgres:(?!.*hunter2)/,
  ],
])("refuses a bad config at start, with its cause (%#)", async (yaml, message) => {
  const files = { "belay.yaml": yaml, "ok.ts": `export * from ${toolSource};`, "broken.ts": "export const = ;" };
  await expect(load(files).then(createRuntime)).rejects.toMatchObject({
    code: "invalid_config",
    message: expect.stringMatching(message),
  });
});
