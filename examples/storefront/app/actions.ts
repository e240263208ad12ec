"use server";
import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import { type Account, accountOf, cookieName, signIn, signOut } from "../lib/accounts";
import { belay } from "../lib/belay";

export async function enter(account: Account): Promise<void> {
  (await cookies()).set(cookieName, signIn(account), { httpOnly: true, sameSite: "lax" });
  redirect("/");
}

export async function leave(): Promise<void> {
  const jar = await cookies();
  signOut(jar.get(cookieName)?.value);
  jar.delete(cookieName);
  redirect("/");
}

/** Erases all that Belay holds about the customer who is signed in, and signs them out. */
export async function eraseChats(): Promise<void> {
  const account = accountOf((await cookies()).get(cookieName)?.value);
  if (account) await (await belay()).runtime.erase({ scope: account.shop, user: account.id });
  await leave();
}
