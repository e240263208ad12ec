import { scriptedModel } from "belay-agent/testing";

const fixes = {
  order: { old_text: ".sort()", new_text: ".sort((a, b) => a - b)", says: "It now sorts by value." },
  middle: {
    old_text: "return sorted[Math.floor(sorted.length / 2)];",
    new_text: "return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;",
    says: "It now sorts by value, and takes the mean of the two middle numbers.",
  },
};

/** No model, only a script. It sees one of the two faults at once, and the other when a test shows it. */
export const script = scriptedModel(({ messages }) => {
  const { says, ...edit } = JSON.stringify(messages).includes("should give 2.5") ? fixes.middle : fixes.order;
  if (messages.at(-1)?.role === "tool") return says;
  return { calls: [{ name: "edit_file", input: { path: "median.mjs", ...edit } }] };
});
