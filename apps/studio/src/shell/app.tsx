import type { AgentInfo, Caller, Page } from "@agent/contracts";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type ApiError, address, asApiError, get, keyRefusals } from "../api/client.ts";
import { currentKey, keepKey } from "../api/key.ts";
import { forgetDrafts } from "../chat/draft.ts";
import { Problem } from "../ui/states.tsx";
import { ConnectionBanner } from "./connection-banner.tsx";
import { Frame } from "./frame.tsx";
import { SignIn } from "./sign-in.tsx";
import { allows, type Studio, StudioContext } from "./studio.ts";

type Entry =
  | { type: "loading" }
  | { type: "locked"; wasRefused: boolean }
  | { type: "failed"; error: ApiError }
  | { type: "open"; studio: Studio };

/**
 * The Studio's root. It asks the server who the user is, and shows the sign-in form whenever the server wants a key.
 */
export function App(): JSX.Element {
  const [entry, setEntry] = useState<Entry>({ type: "loading" });
  const enter = (): void => {
    loadStudio().then(
      (studio) => setEntry({ type: "open", studio }),
      (thrown) => {
        const error = asApiError(thrown);
        if (error.status !== 401) setEntry({ type: "failed", error });
      },
    );
  };
  const lock = (wasRefused: boolean): void => {
    keepKey(undefined);
    setEntry({ type: "locked", wasRefused });
  };
  const signOut = (): void => {
    forgetDrafts();
    lock(false);
  };
  useEffect(() => {
    enter();
    return keyRefusals.listen(() => lock(currentKey() !== undefined));
  }, []);

  if (entry.type === "open") {
    return (
      <StudioContext.Provider value={entry.studio}>
        <Frame signOut={currentKey() === undefined ? undefined : signOut} />
      </StudioContext.Provider>
    );
  }
  return (
    <main class="gate">
      <div class="card stack">
        <h1 class="brand">
          <img src="assets/icon.svg" alt="" />
          Belay Studio
        </h1>
        {entry.type === "loading" && <p class="loading">Loading…</p>}
        {entry.type === "loading" && <ConnectionBanner />}
        {entry.type === "failed" && <Problem message={entry.error.message} retry={enter} />}
        {entry.type === "locked" && <SignIn wasRefused={entry.wasRefused} onKey={enter} />}
      </div>
    </main>
  );
}

async function loadStudio(): Promise<Studio> {
  const caller = await get<Caller>(address(["me"]));
  // The server lists all of its agents in one page.
  const agents = allows(caller, "read") ? (await get<Page<AgentInfo>>(address(["agents"]))).items : [];
  return { caller, agents };
}
