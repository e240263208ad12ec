import { expect, it, vi } from "vitest";
import { askPerson, pass, setUp, toolOf, transcript } from "../../harness.fixture.ts";

async function asked(options) {
  const pay = vi.fn();
  const calls = [{ name: "ask_person", input: { question: "How many?" } }, { name: "pay" }];
  const world = await setUp([{ calls }, "ok"], { tools: [askPerson(options), toolOf("pay", "write", pay)] });
  const [interrupt] = (await world.run()).interrupts;
  const answer = async (given) => (await world.runtime.answer(interrupt.id, given)).outcome();
  return { ...world, pay, interrupt, answer, result: () => transcript(world.model.requests[1].messages).at(-2) };
}

it("pauses on a question, holds back later writes, and gives the model the reply", async () => {
  const { interrupt, answer, result, pay } = await asked();
  expect([interrupt.kind, interrupt.message, interrupt.schema, pay.mock.calls]).toEqual([
    "question",
    "How many?",
    undefined,
    [],
  ]);
  await expect(answer({ type: "approve" })).rejects.toMatchObject({ code: "wrong_answer" });

  await answer({ type: "reply", value: "三个" });
  expect([result(), pay.mock.calls.length]).toEqual(["result: 三个", 1]);
});

it("tells the model when nobody replies in time", async () => {
  const { result } = await asked({ timeoutMs: 50 });
  await pass(50);
  expect(result()).toBe("error: Nobody replied before the question expired.");
});
