import type { Interrupt } from "@agent/contracts";
import type { JSX } from "preact";
import { useList } from "../api/use-list.ts";

export function InboxCount(): JSX.Element | null {
  const { value = [], showMore } = useList<Interrupt>("interrupts", {}, { size: 20, pollMs: 10_000 });
  if (value.length === 0) return null;
  return (
    <span class="count">
      {value.length}
      {showMore && "+"}
      <span class="unseen"> waiting</span>
    </span>
  );
}
