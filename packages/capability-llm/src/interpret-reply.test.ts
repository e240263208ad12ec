import { textOf, textPart } from "@agent/contracts";
import { expect, it } from "vitest";
import { interpretReply } from "./interpret-reply.ts";
import { parsers } from "./parsing/parsers.ts";

const tools = [{ name: "save_note" }];
const inWords = "I will call save_note.";
const inJson = 'I\'ll save it:\n{"name": "save_note", "arguments": {}}';

it.each([
  ["auto", inWords, inWords],
  ["auto", inJson, inJson],
  ["auto", `<think>They want it kept.</think>${inWords}`, inWords],
  ["auto", `<think>They want it kept.</think>${inJson}`, inJson],
  ["react", `Thought: They want it kept.\nFinal Answer: ${inWords}`, inWords],
  ["react", `Thought: They want it kept.\nFinal Answer: ${inJson}`, inJson],
])("believes a call described twice, and keeps reasoning out of the answer: %s %j", async (name, written, answer) => {
  const replyTo = (question) =>
    interpretReply(
      { content: [textPart(written)] },
      { messages: [{ role: "user", content: [textPart(question)] }], tools, settings: {} },
      { parser: parsers[name], label: "m" },
    );
  const { problem } = await replyTo("Save a note.");
  expect(problem.code).toBe("described_call");

  const again = await replyTo(problem.message);
  expect([again.problem, textOf(again.content)]).toEqual([undefined, answer]);
});
