import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { address, changes, contacts, get } from "../api/client.ts";
import { Problem } from "../ui/states.tsx";

/** Says once, for the whole page, that the server is away. When it is back, all that is shown is loaded again. */
export function ConnectionBanner(): JSX.Element | null {
  const [isAway, setAway] = useState(false);
  useEffect(() => contacts.listen((hasReplied) => setAway(!hasReplied)), []);
  useEffect(() => {
    if (!isAway) return undefined;
    const timer = setInterval(() => get(address(["me"]), AbortSignal.timeout(2000)).catch(() => {}), 2000);
    return () => {
      clearInterval(timer);
      changes.tell();
    };
  }, [isAway]);
  if (!isAway) return null;
  return <Problem message="The server cannot be reached. Check that it is running. This page reconnects by itself." />;
}
