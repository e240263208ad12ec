import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { address, changes, get, reachability } from "../api/client.ts";
import { lateness } from "../api/timed-fetch.ts";
import { Problem } from "../ui/states.tsx";

/**
 * One banner for the whole page, shown while the server is unreachable or slow to reply. When the server is back, the
 * page reloads its data.
 */
export function ConnectionBanner(): JSX.Element | null {
  const [isAway, setAway] = useState(false);
  const [isLate, setLate] = useState(false);
  useEffect(() => lateness.listen(setLate), []);
  useEffect(() => reachability.listen((hasReplied) => setAway(!hasReplied)), []);
  useEffect(() => {
    if (!isAway) return undefined;
    const timer = setInterval(() => get(address(["me"]), AbortSignal.timeout(2000)).catch(() => {}), 2000);
    return () => {
      clearInterval(timer);
      changes.emit();
    };
  }, [isAway]);
  if (isAway)
    return (
      <Problem message="The server cannot be reached. Check that it is running. This page reconnects by itself." />
    );
  return isLate ? <Problem message="The server is not responding. This page is still waiting for it." /> : null;
}
