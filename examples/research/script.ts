import type { Message, Model } from "belay-agent";
import { scriptedModel } from "belay-agent/testing";

type Reply = string | { calls: { name: string; input: object }[] };

const call = (name: string, input: object): Reply => ({ calls: [{ name, input }] });
const readFacts = (): Reply => call("board_read", { key: "facts" });

function textOf({ content }: Message): string {
  const parts = content.flatMap((part) => (part.type === "result" ? part.content : [part]));
  return parts.map((part) => (part.type === "text" ? part.text : "")).join("");
}

/** Each step is given the agent's task, and the results of the steps before it. */
function script(...steps: ((task: string, ...results: string[]) => Reply)[]): { model: Model } {
  const model = scriptedModel(({ messages }) => {
    const [task = "", ...results] = messages
      .slice(messages.findLastIndex(({ role }) => role === "user"))
      .filter(({ role }) => role !== "assistant")
      .map(textOf);
    return steps[results.length]?.(task, ...results) ?? "My script has ended.";
  });
  return { model };
}

const figuresIn = (facts = ""): string[] => facts.match(/[\d.]+(?= (GBP|kWh))/g) ?? [];

/** No models, only a script for each agent. Together they can say when one of the notes' investments pays back. */
export const scripts = {
  research: script(
    (question) => call("searcher", { task: /heat/i.test(question) ? "heat pump" : "solar" }),
    () => call("analyst", { task: "How many years until it has paid for itself?" }),
    (_, __, years) => call("writer", { task: `It pays for itself in ${years}.` }),
    (_, __, ___, draft) => call("reviewer", { task: draft }),
    (_, __, ___, draft, review) => `${draft}\nReview: ${review}`,
  ),
  searcher: script(
    (query) => call("search_files", { query }),
    (_, found) => call("board_write", { key: "facts", value: found }),
    () => 'They are on the board, under "facts".',
  ),
  analyst: script(
    readFacts,
    (_, facts) => {
      const [cost, energy, price] = figuresIn(facts);
      return call("calculator", { expression: `${cost} / (${energy} * ${price})` });
    },
    (_, __, years) => `${years} years`,
  ),
  writer: script(
    readFacts,
    (task, facts = "") => `It costs ${figuresIn(facts)[0]} GBP (${/\w+\.md/.exec(facts)}). ${task}`,
  ),
  reviewer: script(readFacts, (draft, facts) =>
    figuresIn(draft).every((figure) => figuresIn(facts).includes(figure))
      ? "Approved"
      : "A figure is not in the facts.",
  ),
};
