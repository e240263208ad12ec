import { invisibleRun, unicodeEscaped } from "@agent/contracts";
import type { ComponentChildren, JSX } from "preact";

/**
 * Shows a whole value as JSON, with invisible characters as highlighted escapes. With `breaksLines`, a text of several
 * lines is shown as it would be read, in a box of its own, so that none of its lines can pass for a field.
 */
export function JsonView({ value, breaksLines = false }: { value: unknown; breaksLines?: boolean }): JSX.Element {
  const lines = JSON.stringify(value ?? null, null, 2).split("\n");
  return <pre class="code">{lines.map((line, at) => [at > 0 && "\n", coloured(line, breaksLines)])}</pre>;
}

/** Each string is isolated, so that right-to-left text cannot swap a key with its value. */
function coloured(line: string, breaksLines: boolean): ComponentChildren {
  const [, indent, key, rest = ""] = /^( *)(?:("[^"\\]*(?:\\.[^"\\]*)*"): )?(.*)$/s.exec(line) ?? [];
  const end = rest.lastIndexOf('"') + 1;
  const start = [indent, key && [token("json-key", key), ": "]];
  const text: string = breaksLines && end > 0 ? JSON.parse(rest.slice(0, end)) : "";
  if (text.includes("\n")) return [start, <span class="json-lines">{linesOf(text)}</span>];
  return [start, end > 0 && token("json-text", rest.slice(0, end)), rest.slice(end)];
}

function linesOf(text: string): ComponentChildren {
  return text.split(/\r?\n/).map((line, at) => [at > 0 && "\n", token("json-text", line)]);
}

function token(kind: string, text: string): JSX.Element {
  return (
    <bdi class={kind} dir="ltr">
      {text
        .split(invisibleRun)
        .map((part, at) => (at % 2 === 1 ? <mark title="Invisible characters">{unicodeEscaped(part)}</mark> : part))}
    </bdi>
  );
}
