import { join } from "node:path";
import { expect, it } from "vitest";
import { folderWith } from "../harness.fixture.ts";
import { builtins, loadConfig } from "../index.ts";

it("can be named in belay.yaml, beside approvals", async () => {
  const yaml = `sweepMs: "false"
agents:
  - name: a
    model: local
    approvals: { ask_person: "false" }
    approvalTimeoutMs: 1000
    tools:
      - askPerson
      - askPerson: { name: pick, timeoutMs: "5", schema: { enum: [red, null] } }
`;
  const [agent] = (await loadConfig({ path: join(folderWith({ "belay.yaml": yaml }), "belay.yaml") })).agents;
  expect(agent).toMatchObject({
    approvals: { ask_person: false },
    approvalTimeoutMs: 1000,
    tools: [{ name: "ask_person" }, { name: "pick" }],
  });
  expect(await agent.tools[1].question({ question: "Which?" })).toEqual({
    message: "Which?",
    timeoutMs: 5,
    schema: { enum: ["red", null] },
  });
  expect(() => builtins.askPerson({ shema: {} })).toThrow(/shema/);
});
