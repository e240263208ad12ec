import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import Database from "libsql";

export type Order = { id: number; item: string; cents: number; status: string; refundedCents: number };

export type Shop = {
  order(id: number): Order | undefined;
  /** It keeps the key but does not deduplicate by it, so a refund that is made twice is paid twice. */
  refund(orderId: number, cents: number, key: string): void;
  hasRefund(key: string): boolean;
};

/** A shop's orders in a SQLite file, created with a few of them on first use. */
export function openShop(file: string): Shop {
  mkdirSync(dirname(file), { recursive: true });
  const db = new Database(file, { timeout: 5000 });
  db.exec(`
    CREATE TABLE IF NOT EXISTS orders (id INTEGER PRIMARY KEY, item TEXT, cents INTEGER, status TEXT);
    CREATE TABLE IF NOT EXISTS refunds (key TEXT, order_id INTEGER, cents INTEGER);
    INSERT OR IGNORE INTO orders VALUES
      (3, 'two mugs', 1800, 'was delivered on 14 December'),
      (7, 'one desk lamp', 4900, 'is on its way and will arrive on 28 December'),
      (12, 'one office chair', 21900, 'is being packed');`);

  const select = db.prepare(`
    SELECT *, (SELECT total(cents) FROM refunds WHERE order_id = orders.id) AS refundedCents FROM orders WHERE id = ?`);
  const insert = db.prepare("INSERT INTO refunds VALUES (?, ?, ?)");
  const byKey = db.prepare("SELECT 1 FROM refunds WHERE key = ?");
  return {
    hasRefund: (key) => byKey.get([key]) !== undefined,
    order: (id) => select.get([id]) as Order | undefined,
    refund: (orderId, cents, key) => void insert.run([key, orderId, cents]),
  };
}
