import type { InterruptDetail, InterruptInfo } from "@agent/contracts";
import { useEffect, useState } from "preact/hooks";
import { address, asApiError, get } from "../api/client.ts";
import { follow } from "./inbox-feed.ts";
import { useLive } from "./use-live.ts";

export function hasEnded(info: InterruptInfo | undefined): boolean {
  return info?.answer !== undefined || info?.closed !== undefined;
}

export function loadDetail(id: string, signal?: AbortSignal): Promise<InterruptDetail> {
  return get(address(["interrupts", id]), signal);
}

/**
 * All about an interrupt. It is loaded once, unless it is given as `first`. Once it `mayHaveEnded`, it is kept up to
 * date until its result is final. `isGone` means that its session has been deleted.
 */
export function useDetail(
  id: string,
  first: InterruptDetail | undefined,
  mayHaveEnded: boolean,
): { detail?: InterruptDetail; isGone: boolean } {
  const [known, setKnown] = useState({ detail: first, isGone: false });
  const { detail, isGone } = known;
  const status = detail?.result?.status;
  const isChanging = hasEnded(detail) ? status === "pending" || status === "unknown" : mayHaveEnded || !detail;
  useLive(async (signal) => {
    try {
      setKnown({ detail: await loadDetail(id, signal), isGone: false });
    } catch (thrown) {
      if (asApiError(thrown).status !== 404) throw thrown;
      setKnown({ detail: undefined, isGone: true });
    }
  }, isChanging && !isGone);
  useEffect(() => (status === "pending" ? follow(id) : undefined), [status]);
  return known;
}
