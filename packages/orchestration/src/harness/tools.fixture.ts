// The tools that orchestration itself interprets or offers.
import { ToolError } from "@agent/contracts";
import * as kit from "@agent/test-kit";
import { readArtifact } from "../index.ts";

const action = (name, does, more) => kit.toolOf(name, "read", () => {}, { action: does, ...more });
export const delegateTool = ({ name, description = name }) =>
  action(name, { type: "delegate", agent: name }, { description, ...kit.takes({ task: "string" }) });
export const handoffTool = ({ name }) => action(`transfer_to_${name}`, { type: "handoff", agent: name });

export const boardTools = [
  action(
    "board_write",
    { type: "board", verb: "write" },
    kit.takes({ key: "string", value: "string" }, { version: "number" }),
  ),
  action("board_read", { type: "board", verb: "read" }, kit.takes({ key: "string" })),
  action("board_list", { type: "board", verb: "list" }),
];

export const askPerson = ({ timeoutMs } = {}) =>
  kit.toolOf("ask_person", "read", () => {}, {
    ...kit.takes({ question: "string" }),
    question: ({ question }) => ({ message: question, timeoutMs }),
  });

/** With `search`, it gives the first match, and otherwise the start. */
export function artifactTool(store) {
  async function read({ id, search }, { session }) {
    const text = await readArtifact(store, session, id);
    if (text === undefined) throw new ToolError("This conversation has no artifact with that id.");
    const at = search ? text.toLowerCase().indexOf(search.toLowerCase()) : 0;
    return search ? `At ${at}: ${text.slice(Math.max(0, at - 40), at + 40)}` : text.slice(0, 4_000);
  }
  return kit.toolOf("read_artifact", "read", read, kit.takes({ id: "string" }, { search: "string" }));
}
