import type { Stats } from "@agent/contracts";
import { address, get, type Query } from "../api/client.ts";
import { type Resource, useResource } from "../api/use-resource.ts";

/** How many journals the server reads for the first answer, and the most that it reads for any. */
const [quickSample, fullSample] = [300, 10_000];

/**
 * Loads stats in two steps, since reading journals is slow. The first answer counts every run, but reads few journals.
 * If there are more, a second request reads them, and `isRefining` is set meanwhile. Neither is polled.
 */
export function useStats(query: Query): Resource<Stats> & { isRefining: boolean } {
  const url = (sample: number): string => address(["stats"], { ...query, sample });
  const quick = useResource(url(quickSample), (signal) => get<Stats>(url(quickSample), signal));
  const isSample = quick.value?.sampled !== undefined;
  // The first period starts later in each answer, so with this key each quick answer is refined anew.
  const key = isSample ? `${url(fullSample)} ${quick.value?.periods[0]?.from}` : "";
  const full = useResource(key, async (signal) => (isSample ? get<Stats>(url(fullSample), signal) : undefined));
  return {
    value: full.value ?? quick.value,
    error: quick.error ?? full.error,
    reload: quick.reload,
    isRefining: isSample && !full.value && !full.error,
  };
}
