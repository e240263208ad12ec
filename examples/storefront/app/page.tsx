import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { accountIds, accountOf, cookieName, isReviewer, shops } from "../lib/accounts";
import { dollars, ordersOf } from "../lib/orders";
import { enter, eraseChats, leave } from "./actions";
import { Review } from "./review";
import { SupportChat } from "./support-chat";

export default async function Page(): Promise<ReactNode> {
  const account = accountOf((await cookies()).get(cookieName)?.value);
  if (!account) return <SignIn />;
  const orders = ordersOf(account).map(({ id, item, cents }) => `${id}, ${item} (${dollars(cents)})`);
  return (
    <>
      <header>
        <h1>
          {account.id} at {account.shop}
        </h1>
        <form action={leave}>
          <button type="submit">Sign out</button>
          {!isReviewer(account) && (
            <button type="submit" formAction={eraseChats}>
              Erase my chats
            </button>
          )}
        </form>
      </header>
      {isReviewer(account) ? <Review /> : <SupportChat intro={`Your orders: ${orders.join("; ")}.`} />}
    </>
  );
}

function SignIn(): ReactNode {
  return (
    <>
      <h1>Sign in</h1>
      {shops.map((shop) => (
        <form key={shop}>
          {accountIds.map((id) => (
            <button key={id} type="submit" formAction={enter.bind(null, { shop, id })}>
              {id} at {shop}
            </button>
          ))}
        </form>
      ))}
    </>
  );
}
