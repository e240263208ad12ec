import { expect, it, vi } from "vitest";
import { refusal } from "./call.fixture.ts";
import { memoryTools } from "./memory-tools.ts";

const fact = (id, text) => ({ id, text, createdAt: "2020-01-02T03:04:05Z" });

function setUp() {
  const memory = {
    store: vi.fn(async () => [fact("new", "Lives in Oslo.")]),
    search: vi.fn(async () => [fact("new", "Lives in Oslo."), fact("old", "Lives in\nRome.")]),
    remove: vi.fn(async (_scope, [id]) => (id === "old" ? 1 : 0)),
  };
  const [remember, recall, forget] = memoryTools(memory).map(
    (one) => (input) => one.execute(input, { scope: "ana", session: "s" }),
  );
  return { memory, remember, recall, forget };
}

it("stores a fact in the run's scope, and shows the others that it may contradict", async () => {
  const { memory, remember } = setUp();
  expect(await remember({ text: "Lives in Oslo.", key: "City" })).toMatch(/as new\.\n.*:\n- old [^\n]*Rome\.$/);
  expect(memory.store).toHaveBeenCalledWith("ana", [{ text: "Lives in Oslo.", key: "city" }], { session: "s" });
  expect(memory.search).toHaveBeenCalledWith("ana", "Lives in Oslo.", { limit: 4, peek: true });
});

it("recalls and forgets in the run's scope", async () => {
  const { memory, recall, forget } = setUp();
  expect(await recall({ query: "lives" })).toBe(
    "- new (2020-01-02): Lives in Oslo.\n- old (2020-01-02): Lives in Rome.",
  );
  expect(await forget({ id: " old " })).toBe("Forgotten.");
  await expect(forget({ id: "none" })).rejects.toMatchObject(refusal("no memory with that id"));
  expect([...memory.search.mock.calls, ...memory.remove.mock.calls].map(([scope]) => scope)).toEqual([
    "ana",
    "ana",
    "ana",
  ]);
});
