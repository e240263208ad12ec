import type { Attachment, Message, RunInfo } from "@agent/contracts";
import type { JSX } from "preact";
import { brief, Prose } from "../text/prose.tsx";

/** What the user said to start a run, exactly as written. The run's title stands in until its `input` has loaded. */
export function UserMessage({ run, input }: { run: RunInfo; input?: readonly Message[] }): JSX.Element | null {
  const parts = input?.findLast((message) => message.role === "user")?.content ?? [];
  const text = input ? parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n") : run.title;
  const attachments = parts.filter((part) => part.type !== "text");
  if (!text && attachments.length === 0)
    return input ? <p class="muted small">This goes on from the kept steps of another run.</p> : null;
  return (
    <div class="said stack">
      {run.user === undefined ? <span class="unseen">User:</span> : <span class="muted small">{brief(run.user)}</span>}
      {text && <Prose text={text} foldAt={4000} />}
      {attachments.map((part, at) => (
        <AttachmentView key={at} part={part} />
      ))}
    </div>
  );
}

/** An image is shown only if the message holds its bytes. One at an address is named, and never loaded. */
function AttachmentView({ part }: { part: Attachment }): JSX.Element {
  const { mediaType, data, url } = part;
  if (data && /^image\/(png|jpeg|gif|webp|avif|bmp)$/.test(mediaType))
    return <img src={`data:${mediaType};base64,${data}`} alt={`Attached ${mediaType}`} />;
  const name = (part.type === "file" && part.name) || url || part.type;
  return (
    <p class="attached small">
      {brief(name)} <span class="muted">{brief(mediaType)}</span>
    </p>
  );
}
