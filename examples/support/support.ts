import { type Agent, type AgentOptions, agent, guards, ToolError, tool, z } from "belay-agent";
import type { Order, Shop } from "./shop.ts";

const dollars = (cents: number): string => `$${(cents / 100).toFixed(2)}`;
const refunded = (orderId: number, cents: number): string =>
  `${dollars(cents)} has been refunded for order ${orderId}.`;

/** The ways in which an answer says that money has gone back. */
export const refundClaims = [
  "refunded",
  "refund|refunds * processed|issued|initiated|completed|is complete|was successful|on its way",
  "processed|issued|initiated|completed * refund|refunds",
];

const orderId = z.int().describe("The order number that the customer gave.");
const cents = z.int().positive().describe("The amount in cents: $12.50 is 1250.");

// Descriptions and results are short, plain sentences, which even the smallest local model can follow.
export function supportAgent(shop: Shop, model: AgentOptions["model"]): Agent {
  const find = (id: number): Order => {
    const order = shop.order(id);
    if (!order) throw new ToolError(`There is no order ${id}.`);
    return order;
  };

  const lookupOrder = tool({
    name: "lookup_order",
    description: "Look up an order: its items, its price, where it is, and what has been refunded.",
    input: z.object({ orderId }),
    effect: "read",
    execute({ orderId }) {
      const { item, cents, status, refundedCents } = find(orderId);
      const note = refundedCents > 0 ? ` ${dollars(refundedCents)} has been refunded.` : "";
      return `Order ${orderId} (${item}, ${dollars(cents)}) ${status}.${note}`;
    },
  });

  const refund = tool({
    name: "refund",
    description: "Refund money for an order. If the customer names no amount, look up the price first.",
    input: z.object({ orderId, cents }),
    effect: "write",
    needsApproval: ({ cents }) => cents > 5000,
    execute({ orderId, cents }, { idempotencyKey }) {
      const order = find(orderId);
      const left = order.cents - order.refundedCents;
      if (cents > left) throw new ToolError(`Only ${dollars(left)} of order ${orderId} can still be refunded.`);
      shop.refund(orderId, cents, idempotencyKey);
      // The worst moment for a crash: the money has moved, and the journal does not know.
      if (process.env.SHOP_CRASH) process.kill(process.pid, "SIGKILL");
      return refunded(orderId, cents);
    },
    reconcile: ({ orderId, cents }, { idempotencyKey }) =>
      shop.hasRefund(idempotencyKey) ? { happened: true, output: refunded(orderId, cents) } : { happened: false },
    // The shop is a local file, so nothing can still be on its way to it.
    settleMs: 0,
  });

  return agent({
    name: "support",
    model,
    instructions: "You are a shop's support agent.",
    tools: [lookupOrder, refund],
    middleware: [
      guards.grounded({ ids: ["orderId"], amounts: ["cents"] }),
      guards.claims({ words: { refund: refundClaims } }),
    ],
    settings: { maxOutputTokens: 1000 },
  });
}
