import { expect, it } from "vitest";
import { boardTools, delegateTool, handoffTool } from "./team-tools.ts";

it("describes each action for orchestration, under a valid tool name", () => {
  const agent = { name: "tax desk" };
  expect([delegateTool(agent), handoffTool(agent), ...boardTools()]).toMatchObject([
    { name: "tax_desk", effect: "read", version: "tax desk", action: { type: "delegate", agent: "tax desk" } },
    { name: "transfer_to_tax_desk", action: { type: "handoff", agent: "tax desk" } },
    ...["write", "read", "list"].map((verb) => ({ name: `board_${verb}`, action: { type: "board", verb } })),
  ]);
});
