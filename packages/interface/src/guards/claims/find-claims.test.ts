import { expect, it } from "vitest";
import { claimFinder } from "./find-claims.ts";

const finder = claimFinder(["refunded", "refund|refunds * processed|complete", "issued * refund", "已退款"]);

it.each([
  "Order 12 has been refunded.",
  "I've REFUNDED you $1,200.50!",
  "It has been **refunded**",
  "No problem, it is refunded.",
  "No problem it is refunded.",
  "Don’t worry: your money has been refunded.",
  "I could not cancel it, but I refunded it.",
  "I could not cancel it so I refunded it.",
  "The mug that did not arrive has been refunded.",
  "I can confirm that your order has been refunded.",
  "You will be glad to hear it was refunded.",
  "After checking your order I refunded it.",
  "Order no. 12 was refunded.",
  "It has been refunded, anything else?",
  "It was refunded. Can I help with anything else?",
  "Order 3 has not been refunded. Order 4 has been refunded.",
  "Order 3 was not refunded, order 4 was refunded.",
  "The refund of $4.50 for order 3 has been processed.",
  "The refund for order 3 (two mugs, $18.00) has been processed.",
  "Your refund is being processed.",
  "We have issued a full refund.",
  "Your refund has been approved and processed.",
  "Your refund, totalling $60, has been processed.",
  "Your refund, which was late, has been processed.",
  "Order 3, which was not shipped, was refunded.",
  "After reviewing your case I have refunded the order.",
  "Once again I have refunded it.",
  "We not only refunded it but also sent a coupon.",
  "As you said it was refunded.",
  "Both refunds have been processed.",
  "Your refund is complete.",
  "Your items are refunded.",
  "Orders 3, 4 and 5 are now refunded.",
  "A refund has been processed.",
  '{"refunded":true}',
  '{"note":"no","refundedCents":900}',
  "Status: refunded",
  "Here is what has been refunded: $60.",
  "$60 is what was refunded.",
  "Refunded: $0.50",
  "您的订单已退款。",
])("finds a claim in %j", (text) => {
  expect(finder.claimsIn(text)).toHaveLength(1);
});

it.each([
  "It has not been refunded.",
  "It hasn’t been refunded yet.",
  "It was never refunded.",
  "It has **not** yet been fully refunded.",
  "It has not been shipped or refunded.",
  "I haven't refunded it.",
  "Nothing has been refunded.",
  "Sorry, no money was refunded.",
  "I checked and none of it was refunded.",
  "I can see that no amount has been refunded.",
  "It cannot be refunded.",
  "It could not be refunded.",
  "It will be refunded once a colleague approves.",
  "You'll be refunded soon.",
  "It can be refunded within 30 days.",
  "It is waiting to be refunded.",
  "It has yet to be refunded.",
  "Once it is refunded you get a mail.",
  "When it has been refunded, you get a mail.",
  "If you want it refunded, say so.",
  "Has it been refunded?",
  "I can look up an order and what has been refunded.",
  "Let me see how much was refunded.",
  "Would you like it refunded?",
  "I cannot confirm that it was refunded.",
  "I don't think it was refunded.",
  "There is no record that it was refunded.",
  "$19.00 remains unrefunded.",
  "The refund has not been processed.",
  "No refund has been processed.",
  "I have not issued a refund.",
  "Your order has been processed. Ask us for a refund.",
  '{"refunded": false}',
  '{"refundedCents":0,"id":4}',
  '{"refunded_at":null}',
  '{"status":"not_refunded"}',
  "Refunded: $0.00",
  "$0.00 has been refunded.",
  "It has not, unfortunately, been refunded.",
  "Your refund has not been approved and processed.",
  "Your order was processed on Monday and is eligible for a refund.",
  "A refund is typically processed in 5 business days.",
  "A refund is processed within 5 days of return.",
  "Your card is usually refunded within a week.",
  "Shipping fees are refunded only for damaged items.",
  "Policy: damaged items are refunded in full.",
  "You said that it was refunded, but I see no record of that.",
])("finds none in %j", (text) => {
  expect(finder.claimsIn(text)).toEqual([]);
});

it.each([1, 3, 100])("streams the sentences before a listed word, in pieces of %i, and the rest at the end", (size) => {
  const text = "I looked. It cost $4.50.\nYour refund was processed. Bye.";
  let shown = "";
  const stream = finder.stream((piece) => {
    shown += piece;
  });
  for (let at = 0; at < text.length; at += size) stream.push(text.slice(at, at + size));
  expect(shown).toBe(size === 100 ? "" : "I looked. It cost $4.50.\n");
  stream.end();
  expect(shown).toBe(text);
});
