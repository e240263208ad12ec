import type { ToolSpec } from "@agent/contracts";
import { record } from "../../loose-json.ts";
import { toolNamed } from "../../wire/tool-names.ts";
import { type Block, matchAt, oneCall } from "./block.ts";

/**
 * The patterns of one XML format for arguments. `field` matches the start of an argument and captures its name,
 * `valueEnd` finds the end of its value, and `end` matches the end of the call.
 */
export type XmlStyle = { field: RegExp; valueEnd: RegExp; end: RegExp };

/**
 * Builds a format's patterns. A value ends only where another argument or the end of the call follows, so it may itself
 * contain any of these tags.
 */
function style(field: string, closer: string, end: string): XmlStyle {
  return {
    field: new RegExp(field, "y"),
    valueEnd: new RegExp(String.raw`${closer}(?=\s*(?:${field}|${end}))|\n(?=${field})`, "g"),
    end: new RegExp(end, "y"),
  };
}

const dsml = "(?:｜DSML｜)?";

export const qwenStyle = style("<parameter=([^<>\\n]{1,200})>", "</parameter>", "</function>");
export const glmStyle = style("<arg_key>([^<>\\n]{1,200})</arg_key>\\s*<arg_value>", "</arg_value>", "</tool_call>");
export const invokeStyle = style(
  `<${dsml}parameter name="([^"<>]{1,200})"[^<>]{0,40}>`,
  `</${dsml}parameter>`,
  `</${dsml}invoke>`,
);

/**
 * Reads a call whose arguments are one element each. Values stay text: validation converts them later, where the tool's
 * schema asks for another type.
 */
export function readXmlCall(
  name: string,
  text: string,
  start: number,
  style: XmlStyle,
  tools: readonly ToolSpec[],
): Block {
  const fields = record(toolNamed(name, tools)?.inputSchema?.properties);
  const values = new Map<string, string | null>();
  let isBroken = false;
  for (let at = start; ; ) {
    const last = matchAt(style.end, text, at);
    if (last) return oneCall(name, isBroken ? undefined : JSON.stringify(Object.fromEntries(values)), last.end);
    const field = matchAt(style.field, text, at);
    style.valueEnd.lastIndex = field?.end ?? at;
    const closer = style.valueEnd.exec(text);
    if (!closer) return { end: text.length };
    const key = field?.groups[0]?.trim() ?? "";
    // The call is unreadable if a value has no closing tag or an argument appears twice, since either would need a
    // guess.
    isBroken ||= !field || closer[0] === "\n" || values.has(key);
    values.set(key, fieldValue(text.slice(field?.end ?? at, closer.index), fields[key]));
    at = style.valueEnd.lastIndex;
  }
}

function fieldValue(raw: string, schema: unknown): string | null {
  const mayBeText = /"(string|\$ref)"/.test(JSON.stringify(record(schema).type ?? schema ?? "string"));
  // These formats put a value on lines of its own, so one line break at each end is not part of it.
  if (mayBeText) return raw.replace(/^\r?\n/, "").replace(/\r?\n$/, "");
  return /^(null|None)$/.test(raw.trim()) ? null : raw.trim();
}
