import { isYieldDue, yieldIfDue } from "@agent/contracts";

/** Like `map`, for a list that is as long as a session: other work goes on between its items. */
export async function mapInSlices<Item, Result>(
  items: Iterable<Item>,
  change: (item: Item) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    results.push(change(item));
    if (isYieldDue()) await yieldIfDue();
  }
  return results;
}
