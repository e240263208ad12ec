/** A scope is quiet for its first `mostJobs` jobs in each period. */
const [mostJobs, periodMs] = [20, 1_000];

/**
 * Returns a function that counts a job of a scope, and says whether the scope is quiet. A quiet scope's job goes to the
 * front of the queue, so that it does not wait behind another scope's thousands. Jobs that have no scope stay in order.
 */
export function quietScopes(now = () => performance.now()): (scope: string | undefined) => boolean {
  const counts = new Map<string, number>();
  let periodEnd = 0;
  return (scope) => {
    if (scope === undefined) return false;
    if (now() >= periodEnd) {
      counts.clear();
      periodEnd = now() + periodMs;
    }
    const count = (counts.get(scope) ?? 0) + 1;
    counts.set(scope, count);
    return count <= mostJobs;
  };
}
