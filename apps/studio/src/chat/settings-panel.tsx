import type { JSX } from "preact";
import { useCan, useStudio } from "../shell/studio.ts";
import { brief } from "../text/prose.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import type { Settings } from "./draft.ts";

type Props = { settings: Settings; isNew: boolean; onChange(change: Partial<Settings>): void };

/** The `data`, user and scope to try an agent out with. Folded, it still says which of them are set. */
export function SettingsPanel({ settings, isNew, onChange }: Props): JSX.Element {
  const canDelegate = useCan("delegate");
  // A session keeps the scope of its first run, and a key that has a scope can choose no other.
  const canChooseScope = useStudio().caller.scope === undefined && isNew;
  const bound = (name: keyof Settings) => ({
    value: settings[name],
    spellcheck: false,
    autocapitalize: "off" as const,
    onInput: (event: { currentTarget: { value: string } }) => onChange({ [name]: event.currentTarget.value }),
  });
  const { data, userId, scope } = settings;
  const inUse = [
    userId.trim() && `as ${brief(userId)}`,
    scope.trim() && `in ${brief(scope)}`,
    data.trim() && "with data",
  ];
  const summary = inUse.some(Boolean) ? `: sending ${inUse.filter(Boolean).join(", ")}` : "";
  return (
    <Disclosure summary={<span class="one-line">Data and user{summary}</span>}>
      <div class="settings">
        <label class="field whole">
          Data, as JSON
          <textarea class="mono" rows={2} placeholder={'{ "page": "/orders/7" }'} {...bound("data")} />
        </label>
        {canDelegate ? (
          <>
            <label class="field">
              User id
              <input {...bound("userId")} />
            </label>
            <label class="field">
              Roles, with commas
              <input {...bound("roles")} />
            </label>
            <label class="field">
              Attributes, as JSON
              <input class="mono" {...bound("attributes")} />
            </label>
          </>
        ) : (
          <p class="muted small whole">
            To send as another user, use a key with the <code>delegate</code> permission.
          </p>
        )}
        {canChooseScope && (
          <label class="field">
            Scope
            <input {...bound("scope")} />
          </label>
        )}
      </div>
    </Disclosure>
  );
}
