import type { ToolSpec } from "@agent/contracts";
import { record } from "../../loose-json.ts";
import { toolNamed } from "../../wire/tool-names.ts";
import { type Block, matchAt } from "./block.ts";

/** `field` is sticky, and captures a name. `valueEnd` finds the end of a value, and `end` that of the call. */
export type XmlStyle = { field: RegExp; valueEnd: RegExp; end: RegExp };

/** A value ends only where another field or the call's end follows, so it may hold any of these tags. */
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

/** A call whose arguments are one element each. Values stay text, to be converted where the schema asks, like any others. */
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
    if (last) {
      const call = { type: "call", name, arguments: JSON.stringify(Object.fromEntries(values)) } as const;
      return { calls: isBroken ? undefined : [call], end: last.end };
    }
    const field = matchAt(style.field, text, at);
    style.valueEnd.lastIndex = field?.end ?? at;
    const closer = style.valueEnd.exec(text);
    if (!closer) return { end: text.length };
    const key = field?.groups[0]?.trim() ?? "";
    // A value with no closing tag has no certain end, and a repeated one no certain value.
    isBroken ||= !field || closer[0] === "\n" || values.has(key);
    values.set(key, fieldValue(text.slice(field?.end ?? at, closer.index), fields[key]));
    at = style.valueEnd.lastIndex;
  }
}

function fieldValue(raw: string, schema: unknown): string | null {
  const mayBeText = /"(string|\$ref)"/.test(JSON.stringify(record(schema).type ?? schema ?? "string"));
  // The format puts a value on lines of its own.
  if (mayBeText) return raw.replace(/^\r?\n/, "").replace(/\r?\n$/, "");
  return /^(null|None)$/.test(raw.trim()) ? null : raw.trim();
}
