import type { RunInfo } from "@agent/contracts";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { useAction } from "../api/use-action.ts";
import { CancelButton } from "../runs/run-buttons.tsx";
import { go, link } from "../shell/route.ts";
import { useStudio } from "../shell/studio.ts";
import { brief } from "../text/prose.tsx";
import { Icon } from "../ui/icon.tsx";
import { Problem } from "../ui/states.tsx";
import { problemWith } from "./attachments.ts";
import { type Draft, draftKey, editDraft, useDraft } from "./draft.ts";
import { sendDraft } from "./send-draft.ts";
import { SettingsPanel } from "./settings-panel.tsx";

type Props = { agent: string; session?: string; active?: RunInfo };

/** The box in which the user writes. A message that is sent while a run is `active` is queued behind that run. */
export function Composer({ agent, session, active }: Props): JSX.Element {
  const { caller } = useStudio();
  const key = draftKey(caller, session);
  const draft = useDraft(key);
  const { text, files, lostFiles } = draft;
  const edit = (change: Partial<Draft>): void => editDraft(key, change);
  // The box stays as the user moves between conversations, so that it keeps the focus when a new one begins.
  const action = useAction();
  const shown = useRef(key);
  shown.current = key;
  const [actedOn, setActedOn] = useState(key);
  const field = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const isEmpty = text.trim() === "" && files.length === 0;

  const send = (event: Event): void => {
    event.preventDefault();
    if (isEmpty) return;
    setActedOn(key);
    action.start(async () => {
      const run = await sendDraft(caller, session, agent);
      // A user who has left for another conversation or page is not brought back.
      if (!field.current || shown.current !== key) return;
      field.current.focus();
      if (session !== undefined) return;
      go(link("chat", run.session));
      // The browser's own event comes a moment later, and a key that was pressed before it would go to the wrong draft.
      dispatchEvent(new HashChangeEvent("hashchange"));
    });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) send(event);
  };
  const attach = (event: Event, chosen: FileList | null | undefined): void => {
    if (!chosen?.length) return;
    event.preventDefault();
    const all = [...files, ...chosen];
    const problem = problemWith(all);
    setActedOn(key);
    action.setError(problem);
    if (!problem) edit({ files: all, lostFiles: lostFiles.filter((name) => !all.some((file) => file.name === name)) });
  };
  const remove = (file: File): void => {
    edit({ files: files.filter((one) => one !== file) });
    field.current?.focus();
  };

  return (
    <div class="composer stack">
      <Problem message={actedOn === key ? action.error : undefined} />
      {lostFiles.length > 0 && (
        <p class="muted small">Loading the page again removed these attachments: {brief(lostFiles.join(", "))}</p>
      )}
      {files.length > 0 && (
        <ul class="chips" aria-label="Attachments">
          {files.map((file, at) => (
            <li key={at}>
              <span class="one-line">{brief(file.name)}</span>
              <button type="button" class="link" aria-label={`Remove ${brief(file.name)}`} onClick={() => remove(file)}>
                Remove
              </button>
            </li>
          ))}
        </ul>
      )}
      <form
        class="composer-box"
        onSubmit={send}
        onDragOver={(event) => event.dataTransfer?.types.includes("Files") && event.preventDefault()}
        onDrop={(event) => attach(event, event.dataTransfer?.files)}
      >
        <button
          type="button"
          class="quiet"
          title="Attach files"
          aria-label="Attach files"
          onClick={() => picker.current?.click()}
        >
          <Icon name="plus" />
        </button>
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={(event) => {
            attach(event, event.currentTarget.files);
            // Otherwise choosing the same file again would not count as a change.
            event.currentTarget.value = "";
          }}
        />
        <textarea
          ref={field}
          aria-label="Message"
          placeholder={`Message ${agent}`}
          dir="auto"
          rows={Math.min(8, text.split("\n").length)}
          enterkeyhint="send"
          value={text}
          onInput={(event) => edit({ text: event.currentTarget.value })}
          onKeyDown={onKeyDown}
          // What is copied from a document comes as text and as a picture of it, and the text is what was meant.
          onPaste={(event) => event.clipboardData?.getData("text/plain") || attach(event, event.clipboardData?.files)}
        />
        {active && <CancelButton run={active} label="Stop" />}
        <button type="submit" class="primary" aria-disabled={action.isBusy || isEmpty}>
          Send
        </button>
      </form>
      <SettingsPanel settings={draft} isNew={session === undefined} onChange={edit} />
    </div>
  );
}
