// This stands for your own sign-in. It asks for no password, so the app listens on loopback only.
import { randomUUID } from "node:crypto";
import { database } from "./database";

/** Both shops use the same ids for their accounts, as tenants do. */
export const shops = ["lamps", "bikes"];
export const accountIds = ["customer-1", "customer-2", "reviewer"];

export type Account = { shop: string; id: string };

export const cookieName = "storefront";

/** Gives the token for the account's cookie. */
export function signIn({ shop, id }: Account): string {
  if (!shops.includes(shop) || !accountIds.includes(id)) throw new Error("There is no such account.");
  const token = randomUUID();
  database().prepare("INSERT INTO sign_ins VALUES (?, ?, ?)").run([token, shop, id]);
  return token;
}

export function signOut(token = ""): void {
  database().prepare("DELETE FROM sign_ins WHERE token = ?").run([token]);
}

export function accountOf(token = ""): Account | undefined {
  const select = database().prepare("SELECT shop, account AS id FROM sign_ins WHERE token = ?");
  return select.all([token])[0] as Account | undefined;
}

export const isReviewer = ({ id }: Account): boolean => id === "reviewer";
