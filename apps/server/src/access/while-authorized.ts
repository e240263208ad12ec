import { isSameJson } from "@agent/contracts";
import type { Service } from "../service.ts";
import type { Access } from "./access.ts";

/** A stream can be open for days. It sends nothing on the strength of a key or a cookie that was checked longer ago. */
const trustedMs = 60_000;

/** The items of a stream that has no end of its own, for as long as its request is still that of the same caller. */
export async function* whileAuthorized<Item>(
  items: AsyncIterable<Item>,
  { service, access, request }: { service: Service; access: Access; request: Request },
  checkedAt = Date.now(),
): AsyncGenerator<Item> {
  for await (const item of items) {
    if (Date.now() - checkedAt > trustedMs) {
      if (!isSameJson((await service.authorize(request)).caller, access.caller)) return;
      checkedAt = Date.now();
    }
    yield item;
  }
}
