import { expect, it } from "vitest";
import { estimateText } from "./token-estimate.ts";

// The counts are those of OpenAI's o200k_base.
it.each([
  ["Your order left our warehouse this morning and should arrive on Friday, unless the carrier reports a delay.", 20],
  ['{"order_id":"A-10492","items":[{"sku":"LMP-77","price":49.00,"qty":2}],"placed":"2026-03-14T09:30:00"}', 45],
  ["您的订单已于今天上午从仓库发出，预计周五送达，如有延误我们会及时通知您。", 27],
])("comes within a third of a real tokenizer on %j", (text, tokens) => {
  expect(Math.abs(estimateText(text) / tokens - 1)).toBeLessThan(1 / 3);
});
