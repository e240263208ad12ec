import { agent, type ToolContext, ToolError, tool, z } from "belay-agent";
import { dollars, type Order, ordersOf } from "./orders";
import { payRefund, wasPaid } from "./payments";
import { script } from "./script";

const orderId = z.int().describe("The order number that the customer gave.");
const cents = z.int().positive().describe("The amount in cents: $12.50 is 1250.");
const refunded = (id: number, amount: number): string => `${dollars(amount)} has been refunded for order ${id}.`;

/** The shop and the customer come from the sign-in, so nothing that is said in the chat can reach another's order. */
function ownOrder(id: number, { scope, user }: ToolContext): Order {
  const order = scope && user && ordersOf({ shop: scope, id: user.id }).find((own) => own.id === id);
  if (!order) throw new ToolError(`You have no order ${id}.`);
  return order;
}

const lookupOrder = tool({
  name: "lookup_order",
  description: "Look up one of the customer's orders: its item, its price, and what has been refunded.",
  input: z.object({ orderId }),
  effect: "read",
  execute({ orderId }, context) {
    const { item, cents, refundedCents } = ownOrder(orderId, context);
    return `Order ${orderId} is ${item} for ${dollars(cents)}, with ${dollars(refundedCents)} refunded.`;
  },
});

const refund = tool({
  name: "refund",
  description: "Refund money for an order. If the customer names no amount, look up the price first.",
  input: z.object({ orderId, cents }),
  effect: "write",
  // The customer sees this tool's arguments and result. Of other tools they see nothing.
  visible: true,
  needsApproval: ({ cents }) => cents > 5000,
  async execute({ orderId, cents }, context) {
    const apiKey = await context.credential("payments");
    const order = ownOrder(orderId, context);
    const left = order.cents - order.refundedCents;
    if (cents > left) throw new ToolError(`Only ${dollars(left)} of order ${orderId} can still be refunded.`);
    payRefund(apiKey, orderId, cents, context.idempotencyKey);
    return refunded(orderId, cents);
  },
  reconcile: ({ orderId, cents }, { idempotencyKey }) =>
    wasPaid(idempotencyKey) ? { happened: true, output: refunded(orderId, cents) } : { happened: false },
  // The payments are in a local file, so none can still be on its way.
  settleMs: 0,
});

export const support = agent({
  name: "support",
  model: process.env.BELAY_MODEL ? "auto" : script,
  instructions: ({ scope }) => `You are the support agent of the shop "${scope}". Be brief.`,
  tools: [lookupOrder, refund],
});
