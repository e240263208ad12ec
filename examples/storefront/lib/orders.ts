import type { Account } from "./accounts";
import { database } from "./database";

export type Order = { id: number; item: string; cents: number; refundedCents: number };

export function ordersOf({ shop, id }: Account): Order[] {
  const select = database().prepare(`
    SELECT id, item, cents,
      (SELECT total(cents) FROM refunds WHERE shop = orders.shop AND order_id = orders.id) AS refundedCents
    FROM orders WHERE shop = ? AND customer = ?`);
  return select.all([shop, id]) as Order[];
}

export const dollars = (cents: number): string => `$${(cents / 100).toFixed(2)}`;
