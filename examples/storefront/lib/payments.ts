// This stands for a payment service, at which each shop has an account and a key of its own.
import { database } from "./database";

const keys = new Map([
  ["lamps", "example-key-of-the-lamp-shop"],
  ["bikes", "example-key-of-the-bike-shop"],
]);

/** This would read your vault. */
export const paymentKeyOf = (shop = ""): string | undefined => keys.get(shop);

/** Pays from the account that the API key belongs to. A refund that is sent twice is paid twice. */
export function payRefund(apiKey: string, orderId: number, cents: number, reference: string): void {
  const [shop] = [...keys].find(([, key]) => key === apiKey) ?? [];
  if (!shop) throw new Error("The payment service refused the key.");
  database().prepare("INSERT INTO refunds VALUES (?, ?, ?, ?)").run([reference, shop, orderId, cents]);
}

export function wasPaid(reference: string): boolean {
  return database().prepare("SELECT 1 FROM refunds WHERE key = ?").all([reference]).length > 0;
}
