import { invisibleRun, unicodeEscaped } from "@agent/contracts";
import type { ComponentChildren, JSX } from "preact";

/** Shows a whole value as JSON, with invisible characters as highlighted escapes. */
export function JsonView({ value }: { value: unknown }): JSX.Element {
  const lines = JSON.stringify(value ?? null, null, 2).split("\n");
  return <pre class="code">{lines.map((line, at) => [at > 0 && "\n", coloured(line)])}</pre>;
}

/** Each string is isolated, so that right-to-left text cannot swap a key with its value. */
function coloured(line: string): ComponentChildren {
  const [, indent, key, rest = ""] = /^( *)(?:("[^"\\]*(?:\\.[^"\\]*)*"): )?(.*)$/s.exec(line) ?? [];
  const end = rest.lastIndexOf('"') + 1;
  return [
    indent,
    key && [token("json-key", key), ": "],
    end > 0 && token("json-text", rest.slice(0, end)),
    rest.slice(end),
  ];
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
