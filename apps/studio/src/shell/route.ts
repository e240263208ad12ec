import { percentDecoded } from "@agent/contracts";
import { useEffect, useState } from "preact/hooks";
import { type Query, queryText } from "../api/client.ts";

/** The parts of an address such as `#/runs/r_1?status=done`. */
export type Route = { area: string; id?: string; query: Record<string, string | undefined> };

export function link(area: string, id?: string, query: Query = {}): string {
  return `#/${area}${id === undefined ? "" : `/${encodeURIComponent(id)}`}${queryText(query)}`;
}

export function go(to: string): void {
  location.hash = to;
}

/** Sets a query parameter in the address, without adding an entry to the browser's history. */
export function setParameter({ area, id, query }: Route, name: string, value: string): void {
  location.replace(link(area, id, { ...query, [name]: value }));
}

export function useRoute(): Route {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const update = (): void => setHash(location.hash);
    addEventListener("hashchange", update);
    update();
    return () => removeEventListener("hashchange", update);
  }, []);
  const [, area = "", id, query] = /^#\/([^/?]*)(?:\/([^?]+)?)?(?:\?(.*))?$/.exec(hash) ?? [];
  return { area, id: id && percentDecoded(id), query: Object.fromEntries(new URLSearchParams(query)) };
}
