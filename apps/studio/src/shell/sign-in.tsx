import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { keepKey } from "../api/key.ts";
import { Problem } from "../ui/states.tsx";

export function SignIn({ wasRefused, onKey }: { wasRefused: boolean; onKey(): void }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), []);
  const submit = (event: Event): void => {
    event.preventDefault();
    keepKey(field.current?.value.trim());
    onKey();
  };
  // The field has no name, so that no way of submitting can put the key in an address.
  return (
    <form class="stack" onSubmit={submit}>
      <p class="muted">
        This server needs a key: the value of <code>BELAY_API_KEY</code>, or one from <code>server.keys</code> in its
        config. It is kept in this tab only.
      </p>
      <label class="field">
        API key
        <input ref={field} type="password" required pattern="[ -~]+" title="ASCII characters only" autocomplete="off" />
      </label>
      <Problem message={wasRefused ? "The server does not accept that key." : undefined} />
      <button type="submit" class="primary">
        Sign in
      </button>
    </form>
  );
}
