import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { address, changes, get, reachability } from "../api/client.ts";
import { Problem } from "../ui/states.tsx";

/**
 * One banner for the whole page, shown while the server is unreachable. When the server is back, the page reloads its
 * data.
 */
export function ConnectionBanner(): JSX.Element | null {
  const [isAway, setAway] = useState(false);
  useEffect(() => reachability.listen((hasReplied) => setAway(!hasReplied)), []);
  useEffect(() => {
    if (!isAway) return undefined;
    const timer = setInterval(() => get(address(["me"]), AbortSignal.timeout(2000)).catch(() => {}), 2000);
    return () => {
      clearInterval(timer);
      changes.emit();
    };
  }, [isAway]);
  if (!isAway) return null;
  return <Problem message="The server cannot be reached. Check that it is running. This page reconnects by itself." />;
}
