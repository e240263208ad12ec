import { type Caller, sharedApp } from "belay-agent/server";
import { NextRequest } from "next/server";
import { accountOf, cookieName, isReviewer } from "./accounts";
import { dataFolder } from "./database";
import { belayPath } from "./paths";
import { paymentKeyOf } from "./payments";
import { support } from "./support";

/** Tells Belay who is asking. A shop is a scope. Its customers may chat, and its reviewer may read and answer. */
function authenticate({ url, headers }: Request): Caller | undefined {
  const account = accountOf(new NextRequest(url, { headers }).cookies.get(cookieName)?.value);
  if (!account) return undefined;
  const { shop, id } = account;
  return { name: id, scope: shop, user: { id }, can: isReviewer(account) ? ["read", "answer"] : ["chat"] };
}

export const belay = sharedApp(
  "storefront",
  () => ({
    agents: [support],
    store: `sqlite:${dataFolder}/belay.db`,
    credentials: ({ name, scope }) => (name === "payments" ? paymentKeyOf(scope) : undefined),
  }),
  { basePath: belayPath, authenticate },
);
