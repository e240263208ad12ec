import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { amount } from "../text/format.ts";
import { startFeed, useOpenCount } from "./inbox-feed.ts";

/** The badge in the navigation. It is on every page, so it also keeps the inbox's stream open. */
export function InboxCount(): JSX.Element | null {
  useEffect(startFeed, []);
  const open = useOpenCount();
  if (!open) return null;
  return (
    <span class="count">
      {amount(open)}
      <span class="unseen"> waiting</span>
    </span>
  );
}
