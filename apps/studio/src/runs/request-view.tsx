import type { ModelRequest, Part } from "@agent/contracts";
import type { JSX } from "preact";
import { address, get } from "../api/client.ts";
import { useResource } from "../api/use-resource.ts";
import { counted } from "../text/format.ts";
import { JsonView } from "../text/json-view.tsx";
import { brief, Prose } from "../text/prose.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Loaded } from "../ui/states.tsx";

/** What the model was given in a step's last attempt. */
export function RequestView({ rootId, child, step }: { rootId: string; child?: string; step: number }): JSX.Element {
  const url = address(["runs", rootId, "steps", step, "request"], { child });
  const request = useResource(url, (signal) => get<ModelRequest>(url, signal));
  return (
    <>
      <h3>Exact request, at the last attempt</h3>
      <Loaded resource={request}>
        {(value) => (
          <>
            <ol class="messages">
              {value.messages.map(({ role, content }, at) => (
                <li key={at}>
                  <span class={`role role-${role}`}>{role}</span>
                  <div class="stack">
                    {content.map((part, place) => (
                      <PartView key={place} part={part} />
                    ))}
                  </div>
                </li>
              ))}
            </ol>
            {value.tools.length > 0 && (
              <Disclosure summary={`${counted(value.tools.length, "tool")} offered`}>
                <JsonView value={value.tools} />
              </Disclosure>
            )}
            <Disclosure summary="All of it as JSON">
              <JsonView value={value} />
            </Disclosure>
          </>
        )}
      </Loaded>
    </>
  );
}

function PartView({ part, isCode }: { part: Part; isCode?: boolean }): JSX.Element {
  switch (part.type) {
    case "text":
      return <Prose text={part.text} isCode={isCode} foldAt={1000} />;
    case "reasoning":
      return (
        <Disclosure summary="Reasoning">
          <Prose text={part.text} />
        </Disclosure>
      );
    case "call":
      return <Prose text={`${part.name} ${part.arguments}`} isCode foldAt={1000} />;
    case "result":
      return (
        <>
          <span class="muted small">
            {part.isError ? "Error from" : "From"} <code>{brief(part.name)}</code>
          </span>
          {part.content.map((inner, at) => (
            <PartView key={at} part={inner} isCode />
          ))}
        </>
      );
    default:
      // An attachment is only named, because showing it could fetch a URL that someone else chose.
      return (
        <p class="muted small">
          [{part.type}: {brief(part.mediaType)}
          {part.url && `, ${brief(part.url, 500)}`}]
        </p>
      );
  }
}
