import { sliceWhole, type Tool, ToolError } from "@agent/contracts";
import * as z from "zod";
import { tool } from "../tool.ts";

const maxMatches = 20;
const contextChars = 120;

/**
 * The tool that reads an artifact, which is a result that was too long to show to the model. `load` gives the text of
 * one of the session's artifacts. A page is always short enough not to become an artifact itself.
 */
export function readArtifactTool(
  name: string,
  load: (session: string, id: string) => Promise<string | undefined>,
): Tool {
  return tool({
    name,
    description:
      "Read on in a result that was too long to show, or search it. Give the id that the result named. With search, you get each match and its offset; without, one page from offset.",
    input: z.object({
      id: z.string(),
      search: z.string().max(500).optional().describe("Plain text, in any letter case."),
      offset: z.int().min(0).optional().describe("In characters. Default: 0."),
      length: z.int().min(1).max(16_000).optional().describe("Default: 4000."),
    }),
    effect: "read",
    async execute({ id, search, offset = 0, length = 4_000 }, { session }) {
      const text = await load(session, id.trim());
      if (text === undefined)
        throw new ToolError("This conversation has no artifact with that id. Copy it from the result that named it.");
      if (offset >= text.length) throw new ToolError(`The artifact has only ${text.length} characters.`);
      return search ? matchesIn(text, search, offset) : pageOf(text, offset, length);
    },
  });
}

function pageOf(text: string, offset: number, length: number): string {
  const end = sliceWhole(text, 0, offset + Math.max(2, length)).length;
  const next = end < text.length ? `Go on with offset ${end}.` : "This is the end.";
  return `${sliceWhole(text, offset, end)}\n[Characters ${offset} to ${end} of ${text.length}. ${next}]`;
}

function matchesIn(text: string, search: string, offset: number): string {
  const pattern = new RegExp(search.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
  const lines: string[] = [];
  pattern.lastIndex = offset;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    if (lines.length === maxMatches)
      return [...lines, `[There are more. Search again with offset ${match.index}.]`].join("\n");
    const end = match.index + match[0].length + contextChars;
    const excerpt = sliceWhole(text, Math.max(0, match.index - contextChars), end);
    lines.push(`At ${match.index}: ${excerpt.replace(/\s+/g, " ")}`);
  }
  return lines.join("\n") || "No match.";
}
