import { expect, it } from "vitest";
import { isBacked } from "./backing.ts";
import { evidenceFor } from "./evidence.ts";
import { claimFinder } from "./find-claims.ts";

const finder = claimFinder(["refunded", "refund * processed"]);
const refund = (input, text = "Done.") => ({ tool: "refund", input, text, isRead: false });
const read = (text) => ({ tool: "lookup", input: { orderId: 12 }, text, isRead: true });
const json = (value) => ({ ...read(JSON.stringify(value)), input: {} });
const orders = json([
  { orderId: 12, status: "shipped" },
  { orderId: 13, status: "refunded" },
]);
const nine = refund({ orderId: 3, cents: 900 });
const sixty = read("Order 12 (a chair, $219.00) is packed. $60.00 has been refunded.");

it.each([
  ["It was refunded.", [], false],
  ["It was refunded.", [nine], true],
  ["It was refunded.", [{ ...nine, tool: "mail", text: "Sent: it was refunded." }], false],
  ["I refunded $9.00 of your $18 for order #3.", [nine], true],
  ["I refunded 900 cents within 5 days.", [nine], true],
  ["I refunded $900.", [nine], false],
  ["I refunded $12.00.", [nine], false],
  ["Order 12 has been refunded.", [nine], false],
  ["For order 12, $9 has been refunded.", [nine], false],
  ["Order 3 was refunded, and order 12 is packed.", [nine], true],
  ["Order A-7 was refunded.", [refund({ order_id: "A-7" })], true],
  ["Order A-8 was refunded.", [refund({ order_id: "A-7" })], false],
  ["I refunded $18.", [refund({ orderId: 3 })], true],
  ["I refunded 12 EUR.", [refund({ amount: 12 })], true],
  ["I refunded $12.", [refund({ amount: 1200 })], true],
  ["I refunded $13.50 in all.", [nine, refund({ orderId: 7, cents: 450 })], true],
  ["$4.50 was refunded for order 3.", [nine, refund({ orderId: 7, cents: 450 })], false],
  ["$60 of order 12 has been refunded.", [sixty], true],
  ["$219 of order 12 has been refunded.", [sixty], false],
  ["Order 3 has been refunded.", [sixty], false],
  ["It was refunded.", [read("Order 12 has not been refunded.")], false],
  ["It was refunded.", [read("Order 12 is packed.")], false],
  ["It was refunded.", [read('{"refunded":false}')], false],
  ["It was refunded.", [read('{"status":"refunded"}')], true],
  ["It was refunded.", [read("Order 12 shipped. $0.00 has been refunded.")], false],
  ["It was refunded.", [read("Damaged items are refunded in full.")], false],
  ["Order 12 was refunded.", [orders], false],
  ["Order 13 was refunded.", [orders], true],
  ["It was refunded.", [json({ allowedStatuses: ["shipped", "refunded"] })], false],
  ["It was refunded.", [json({ refunded: [] })], false],
  ["I refunded $9.", [json({ refunded: [{ cents: 900 }] })], true],
  ["I refunded $60.", [json({ totalCents: 6000, refundedCents: 1000 })], false],
  ["I refunded $10.", [json({ totalCents: 6000, refundedCents: 1000 })], true],
  ["Order 12 was refunded.", [json({ orderId: 12, payment: { status: "refunded" } })], true],
  ["Order 13 was refunded.", [json({ orderId: 12, payment: { status: "refunded" } })], false],
  ["Order 12 was refunded.", [json({ orderId: 12, refund: { status: "processed" } })], true],
  ["Order 12 was refunded.", [json({ orderId: 12, refund: { status: "rejected" } })], false],
  ["Your $18 order has been partly refunded.", [nine], true],
  ["Your $18 order has been refunded.", [nine], false],
  ["I refunded 9,00 €.", [nine], true],
  ["I refunded €9,50.", [nine], false],
  ["I refunded 1.250,50 €.", [refund({ cents: 125050 })], true],
  ["I refunded your order 2 minutes ago.", [nine], true],
  ["Orders 3 and 7 have been refunded.", [nine], false],
  ["Orders 3, 7 and 8 have been refunded.", [nine, refund({ orderId: 8 })], false],
  ["Orders 3 and 7 have been refunded.", [nine, refund({ orderId: 7 })], true],
  ["It was refunded:\n\n- Order: 3\n- **Amount:** $9.00\n- Price: $18", [nine], true],
  ["It was refunded.\n\n- Order: 13\n- Amount: $9.00", [nine], false],
  ["It was refunded.\n\n- Order: 3\n- Amount: $900.00", [nine], false],
])("%j, given %j, is backed: %s", (answer, results, expected) => {
  const [claim] = finder.claimsIn(answer);
  expect(isBacked(claim, evidenceFor("refund", finder, results))).toBe(expected);
});
