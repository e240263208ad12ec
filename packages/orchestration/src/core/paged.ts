/**
 * An ordered list that never changes, held as plain JSON in short pages. A new version copies one page and shares the
 * rest, and what has been worked out about a page is remembered for as long as the page lives. A flow can have
 * thousands of open steps, and in one array each event would copy and search all of them.
 */
export type Paged<Item> = { readonly pages: readonly Page<Item>[] };

/** A page is never empty. */
type Page<Item> = readonly Item[];

const pageSize = 128;

/** It costs less to read a page shorter than this again than to remember what was found in it. */
const shortestRemembered = 8;

export const noItems: Paged<never> = { pages: [] };

export function paged<Item>(items: readonly Item[]): Paged<Item> {
  const pages: Page<Item>[] = [];
  for (let at = 0; at < items.length; at += pageSize) pages.push(items.slice(at, at + pageSize));
  return { pages };
}

/** All the items. Its cost grows with the list, so it is not for what happens at every event. */
export function listOf<Item>({ pages }: Paged<Item>): readonly Item[] {
  return pages.length === 1 ? (pages[0] as Page<Item>) : ([] as Item[]).concat(...pages);
}

export function mapItems<Item>({ pages }: Paged<Item>, change: (item: Item) => Item): Paged<Item> {
  return { pages: pages.map((page) => page.map(change)) };
}

export function plusItem<Item>({ pages }: Paged<Item>, item: Item): Paged<Item> {
  const last = pages.at(-1);
  return { pages: last && last.length < pageSize ? pages.with(-1, [...last, item]) : [...pages, [item]] };
}

/**
 * The first pair of items that have the same place in two versions of a list, and for which `test` holds. The pages that
 * the versions share are skipped.
 */
export function findChange<Item>(
  before: Paged<Item>,
  after: Paged<Item>,
  test: (was: Item, is: Item) => boolean,
): [was: Item, is: Item] | undefined {
  if (before === after) return undefined;
  for (let at = 0; at < before.pages.length; at++) {
    const [old, now] = [before.pages[at] as Page<Item>, after.pages[at]];
    if (!now || now === old) continue;
    const place = old.findIndex((was, place) => place < now.length && test(was, now[place] as Item));
    if (place !== -1) return [old[place] as Item, now[place] as Item];
  }
  return undefined;
}

// Each function below makes a query that remembers its answers by page. So call it once, at the top of a module, and
// give it a function that reads nothing but the item.

function remembering<Item, Answer>(ask: (page: Page<Item>) => Answer): (page: Page<Item>) => Answer {
  const answers = new WeakMap<Page<Item>, Answer>();
  return (page) => {
    if (page.length < shortestRemembered) return ask(page);
    let answer = answers.get(page);
    if (answer === undefined) {
      answer = ask(page);
      answers.set(page, answer);
    }
    return answer;
  };
}

/** A query for the items that pass the test, in their order. It stops once it has the `most` that are wanted. */
export function matching<Item>(test: (item: Item) => boolean): (list: Paged<Item>, most?: number) => Item[] {
  const matchesIn = remembering((page: Page<Item>) => page.filter(test));
  return ({ pages }, most = Infinity) => {
    const found: Item[] = [];
    for (const page of pages) {
      for (const item of matchesIn(page)) if (found.push(item) >= most) return found;
    }
    return found;
  };
}

/** A query for the items of one group, in their order. An item whose group is undefined is in none. */
export function grouped<Item>(
  groupOf: (item: Item) => string | undefined,
): (list: Paged<Item>, group: string, most?: number) => Item[] {
  const groupsIn = remembering((page: Page<Item>) => {
    const groups = new Map<string, Item[]>();
    for (const item of page) {
      const group = groupOf(item);
      if (group !== undefined) groups.get(group)?.push(item) ?? groups.set(group, [item]);
    }
    return groups;
  });
  return ({ pages }, group, most = Infinity) => {
    const found: Item[] = [];
    for (const page of pages) {
      const items = groupsIn(page).get(group);
      if (items) for (const item of items) if (found.push(item) >= most) return found;
    }
    return found;
  };
}

/** A query for the first of the items that have the earliest time. Items without a time are left out. */
export function soonest<Item>(
  timeOf: (item: Item) => number | undefined,
): (list: Paged<Item>) => { item: Item; at: number } | undefined {
  const soonestIn = remembering((page: Page<Item>) => {
    let first: { item: Item; at: number } | null = null;
    for (const item of page) {
      const at = timeOf(item);
      if (at !== undefined && (!first || at < first.at)) first = { item, at };
    }
    return first;
  });
  return ({ pages }) => {
    let first: { item: Item; at: number } | undefined;
    for (const page of pages) {
      const own = soonestIn(page);
      if (own && (!first || own.at < first.at)) first = own;
    }
    return first;
  };
}

/** Finding and changing items by a key that no two of them share. A key that no item has changes nothing. */
export type Keyed<Item> = {
  find(list: Paged<Item>, key: string | undefined): Item | undefined;
  change(list: Paged<Item>, key: string, change: (item: Item) => Item): Paged<Item>;
  remove(list: Paged<Item>, key: string): Paged<Item>;
};

export function keyedBy<Item>(keyOf: (item: Item) => string): Keyed<Item> {
  const keysIn = remembering((page: Page<Item>) => new Set(page.map(keyOf)));
  /** The page of the last item that was found. It is tried first, since one event looks up the same item many times. */
  let latest = 0;

  function locate({ pages }: Paged<Item>, key: string | undefined): [page: number, place: number] | undefined {
    const placeIn = (page: number): number => pages[page]?.findIndex((item) => keyOf(item) === key) ?? -1;
    if (key === undefined || pages.length === 0) return undefined;
    const likely = Math.min(latest, pages.length - 1);
    const place = placeIn(likely);
    if (place !== -1) return [likely, place];
    const page = pages.findLastIndex((page, at) => at !== likely && keysIn(page).has(key));
    if (page === -1) return undefined;
    latest = page;
    return [page, placeIn(page)];
  }

  function edit(list: Paged<Item>, key: string, change: (page: Page<Item>, place: number) => Page<Item>): Paged<Item> {
    const found = locate(list, key);
    if (!found) return list;
    const [at, place] = found;
    const page = change(list.pages[at] as Page<Item>, place);
    return { pages: page.length > 0 ? list.pages.with(at, page) : list.pages.toSpliced(at, 1) };
  }

  return {
    find(list, key) {
      const found = locate(list, key);
      return found && list.pages[found[0]]?.[found[1]];
    },
    change: (list, key, change) => edit(list, key, (page, place) => page.with(place, change(page[place] as Item))),
    remove: (list, key) => edit(list, key, (page, place) => page.toSpliced(place, 1)),
  };
}
